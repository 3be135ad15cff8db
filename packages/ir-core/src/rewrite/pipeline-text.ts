// Pipelines as MLIR writes them: builtin.module(func.func(cse,canonicalize{max-iterations=1}),inline).
import { didYouMean } from "../ir/nearest.ts";
import { DEEPEST_NESTING } from "../text/scanner.ts";
import type { Pass } from "./pass.ts";
import { describeStep, PipelineError, parseStep, type Step } from "./pass-manager.ts";

const TOP = "builtin.module";
const TOKEN = /[\w.-]+|\{(?:[^{}]|\{[^{}]*\})*\}|\S/g;

export function parsePipeline(text: string, passes: ReadonlyMap<string, Pass>): Step[] {
  const tokens = text.match(TOKEN)?.reverse() ?? [];
  const accept = (token: string): boolean => tokens.at(-1) === token && tokens.pop() !== undefined;
  const fail = (expected: string): never => {
    throw new PipelineError(
      `in the pass pipeline: expected ${expected} ${tokens.length > 0 ? `before '${tokens.at(-1)}'` : "at the end"}`,
    );
  };
  const entry = (inside: readonly string[]): Step[] => {
    const name = /^\w/.test(tokens.at(-1) ?? "") ? (tokens.pop() ?? "") : fail("a pass or an op");
    if (accept("(")) return list([...inside, name]);
    const pass = passes.get(name);
    if (!pass)
      throw new PipelineError(`'${name}' does not refer to a registered pass${didYouMean(name, passes.keys())}`);
    const settings = /^\{.*\}$/s.test(tokens.at(-1) ?? "") ? (tokens.pop() ?? "").slice(1, -1) : "";
    if (pass.needsModule && ![undefined, TOP].includes(inside.at(-1))) {
      throw new PipelineError(`'${name}' runs on '${TOP}', not on '${inside.at(-1)}'`);
    }
    return [{ ...parseStep(pass, settings), inside }];
  };
  const list = (inside: readonly string[]): Step[] => {
    if (inside.length > DEEPEST_NESTING) fail(`at most ${DEEPEST_NESTING} levels`);
    if (accept(")")) return [];
    const steps = entry(inside);
    while (accept(",")) steps.push(...entry(inside));
    return accept(")") ? steps : fail("',' or ')'");
  };
  if (!((accept(TOP) || accept("any")) && accept("("))) fail(`'${TOP}(', which wraps the passes,`);
  const steps = list([]);
  return tokens.length > 0 ? fail("the end") : steps;
}

export function describePipeline(steps: readonly Step[]): string {
  const nested = (step: Step): string =>
    (step.inside ?? []).reduceRight((text, name) => `${name}(${text})`, describeStep(step));
  return `${TOP}(${steps.map(nested).join(",")})`;
}
