// Code that is legal, but seldom meant.
import type { Diagnostic } from "@mountain-goat/ir-core";
import { excerpt, hint, noteAt, quoted, warningAt } from "../errors.ts";
import type { Token } from "../syntax/lexer.ts";
import type { Statement } from "../syntax/tree.ts";
import type { BuiltInCall, Facts, Flow, Imported } from "./flow.ts";
import { factsOf } from "./trace-statements.ts";

/** How many values are searched for each name in a `grad`, which keeps a long program's time linear. */
const SEARCH_LIMIT = 2000;

/** An earlier binding of `current`'s name that `result` depends on, other than through it or a training step. */
function earlierBinding(result: Flow, current: Flow): Token | undefined {
  const reached = new Set([result]);
  for (const flow of reached) {
    if (flow === current) continue;
    if (flow.binds && flow.binds.variable === current.binds?.variable) return flow.binds.at;
    for (const source of flow.sources.slice(0, SEARCH_LIMIT - reached.size)) reached.add(source);
  }
  return undefined;
}

const staleGradients = ({ call, args: [result, ...variables] }: BuiltInCall): Diagnostic[] =>
  variables.flatMap((variable, position) => {
    const earlier = earlierBinding(result, variable);
    if (!earlier) return [];
    const name = call.args[position + 1];
    return warningAt(
      name,
      `${quoted(call.args[0])} also depends on an earlier ${quoted(name)}, which this derivative leaves out`,
      noteAt(earlier, `the earlier ${quoted(name)} is bound here`),
      hint(`compute it all from the present ${quoted(name)}, or put the earlier one inside 'stop_grad'`),
    );
  });

function maskAsIndices({ call, args: [, indices] }: BuiltInCall): Diagnostic[] {
  if (!indices?.isComparison) return [];
  const [table, mask] = call.args;
  const message = `${quoted(mask)} is a comparison, so this picks only the entries 0 and 1 of ${quoted(table)}`;
  return [warningAt(mask, message, hint("'take' does not filter; mask with 'where(condition, a, 0)'"))];
}

const BY_CALLEE = new Map([
  ["grad", staleGradients],
  ["take", maskAsIndices],
]);

const RULES: readonly ((facts: Facts) => Diagnostic[])[] = [
  ({ builtInCalls }) => builtInCalls.flatMap((each) => BY_CALLEE.get(each.call.callee.text)?.(each) ?? []),
  ({ lateBindings }) =>
    lateBindings.map(({ name, captor }) =>
      warningAt(
        name,
        `${quoted(captor)} goes on using the earlier value of ${quoted(name)}`,
        noteAt(captor, `${quoted(captor)} takes its constants from here`),
        hint(`make ${quoted(name)} a parameter of ${quoted(captor)}`),
      ),
    ),
  ({ steadyDraws }) =>
    Array.from(steadyDraws, (call) =>
      warningAt(
        call,
        `${quoted(call.callee)} draws the same numbers on every trip, since the loop does not change its seed`,
        hint("add the loop's counter to the seed, or draw once before the loop"),
      ),
    ),
];

const IMPORTABLE = new Set<Statement["kind"]>(["def", "extern", "let", "import"]);

/** Sizes and counters have to be named, and a library's top level is for other files to use. */
function unusedNames({ declared }: Facts, program: readonly Statement[]): Diagnostic[] {
  const isLibrary = program.every(({ kind }) => IMPORTABLE.has(kind));
  return declared
    .filter(({ role, isUsed }) => !isUsed && role !== "size" && role !== "counter")
    .filter(({ name }) => name.source === program[0].source)
    .filter(({ name, isTopLevel }) => !name.text.startsWith("_") && !(isLibrary && isTopLevel))
    .map(({ name, role }) =>
      warningAt(
        name,
        `the ${role} ${quoted(name)} is never used`,
        hint(`if that is meant, call it '_${excerpt(name)}'`),
      ),
    );
}

/** `program` must have compiled. */
export function warningsOf(program: readonly Statement[], imported: Imported, includesUnused?: boolean): Diagnostic[] {
  const facts = factsOf(program, imported);
  return [...RULES.flatMap((rule) => rule(facts)), ...(includesUnused ? unusedNames(facts, program) : [])];
}
