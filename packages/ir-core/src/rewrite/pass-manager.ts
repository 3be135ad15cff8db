import { isolatedFromAbove } from "../define/traits.ts";
import { verify } from "../define/verifier.ts";
import { type Diagnostic, DiagnosticError, note } from "../ir/diagnostic.ts";
import { didYouMean } from "../ir/nearest.ts";
import type { Operation } from "../ir/operation.ts";
import type { OptionValues, Pass, PassContext, PassOption } from "./pass.ts";

/** A pass with its options. */
export interface Step {
  readonly pass: Pass;
  readonly options: Readonly<Record<string, unknown>>;
  /** The names of the ops on the way down to those that it runs on. `any` is any isolated op. */
  readonly inside?: readonly string[];
}

/** A pipeline's text is wrong. */
export class PipelineError extends Error {}

/** A pass threw something other than a diagnostic. */
export class PassCrash extends Error {
  /** What to say after the crash itself. */
  readonly notes: Diagnostic[] = [];

  constructor(pass: Pass, cause: unknown) {
    super(`in the pass --${pass.name}`, { cause });
  }
}

export function step<Options extends Record<string, PassOption>>(
  pass: Pass<Options>,
  options: Partial<OptionValues<Options>> = {},
): Step {
  const initial = Object.entries(pass.options ?? {}).map(([name, option]) => [name, option.initial]);
  return { pass: pass as Pass, options: { ...Object.fromEntries(initial), ...options } };
}

export const optionFlag = (name: string): string => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

/** From options as MLIR writes them: `a=1 b=2`. */
export function parseStep(pass: Pass, text: string): Step {
  const declared = new Map(Object.entries(pass.options ?? {}).map((entry) => [optionFlag(entry[0]), entry]));
  const options: Record<string, unknown> = {};
  for (const word of text.split(/\s+/).filter(Boolean)) {
    const [flag, value = ""] = word.split(/=(.*)/s);
    const [name, option] = declared.get(flag) ?? [];
    if (!name || !option) {
      throw new PipelineError(`--${pass.name} has no option '${flag}'${didYouMean(flag, declared.keys())}`);
    }
    options[name] = option.parse(value.replace(/^["'{](.*)["'}]$/s, "$1"));
    if (options[name] === undefined) {
      throw new PipelineError(`option '${flag}' of --${pass.name} must be ${option.expected}, not '${value}'`);
    }
  }
  return step(pass, options);
}

/** As a pipeline's text has it: `name{a=1 b=2}`. */
export function describeStep({ pass, options }: Step): string {
  const settings = Object.entries(options).map(([name, value]) => `${optionFlag(name)}=${value}`);
  return pass.name + (settings.length > 0 ? `{${settings.join(" ")}}` : "");
}

/**
 * Watches the passes. `root` is the op given to `runPasses`, whatever the step runs inside. They nest: the first of
 * a list is called first before a pass, and last after it.
 */
export interface Instrument {
  before?(step: Step, root: Operation): void;
  /** Called once the pass has run and its result has been verified. */
  after?(step: Step, root: Operation): void;
  /** Called in place of `after`, with what is about to be thrown. The IR may be half rewritten. */
  failed?(step: Step, root: Operation, error: unknown): void;
}

export interface RunOptions extends PassContext {
  readonly instruments?: readonly Instrument[];
  /** Without it, only the last pass's result is verified. */
  readonly verifyEach?: boolean;
}

function verifyAfter(pass: Pass, root: Operation): void {
  try {
    verify(root);
  } catch (error) {
    if (!(error instanceof DiagnosticError)) throw error;
    throw new DiagnosticError([...error.diagnostics, note(undefined, `the IR was valid before --${pass.name}`)]);
  }
}

/** The ops that a step runs on, given its `inside`. */
export function rootsIn(op: Operation, [name, ...deeper]: readonly string[] = []): Operation[] {
  if (name === undefined) return [op];
  const children = op.regions.flatMap((region) => region.blocks).flatMap((block) => block.ops);
  return children
    .filter((child) => (name === "any" ? child.has(isolatedFromAbove) : child.name === name))
    .flatMap((child) => rootsIn(child, deeper));
}

export function runPasses(root: Operation, steps: readonly Step[], options: RunOptions): void {
  const { verifyEach = true, instruments = [] } = options;
  const innermostFirst = instruments.toReversed();
  for (const step of steps) {
    const { pass, options: values, inside } = step;
    for (const instrument of instruments) instrument.before?.(step, root);
    try {
      const mayHaveChanged = rootsIn(root, inside).filter((op) => pass.run(op, values, options) !== false).length > 0;
      if (mayHaveChanged && verifyEach) verifyAfter(pass, root);
    } catch (error) {
      const failure = error instanceof DiagnosticError ? error : new PassCrash(pass, error);
      for (const instrument of innermostFirst) instrument.failed?.(step, root, failure);
      throw failure;
    }
    for (const instrument of innermostFirst) instrument.after?.(step, root);
  }
  if (!verifyEach && steps.length > 0) verify(root);
}
