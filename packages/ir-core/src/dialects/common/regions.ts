// What the ops of `scf` and `affine` that hold regions have in common.
import type { OpDefinition } from "../../define/op.ts";
import type { Syntax } from "../../define/op-spec.ts";
import { expectTypes } from "../../define/verifier.ts";
import type { Region } from "../../ir/block.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Type } from "../../ir/interned.ts";
import type { Operation } from "../../ir/operation.ts";
import { index } from "../../ir/types.ts";
import { typesOf, type Value } from "../../ir/value.ts";
import type { OperandRef } from "../../text/name-scopes.ts";
import type { OpState } from "../../text/op-state.ts";
import type { Argument, Parser } from "../../text/parser.ts";
import type { Printer } from "../../text/printer.ts";

/** `(%a = %x, ...)`, whose types come later. */
export function parseAssignments(parser: Parser): { names: Argument[]; values: OperandRef[] } {
  const pairs = parser.list("(", ")", () => {
    const name = parser.argument(index);
    parser.expect("=");
    return { name, value: parser.operand() };
  });
  return { names: pairs.map(({ name }) => name), values: pairs.map(({ value }) => value) };
}

export const spellAssignments = (printer: Printer, names: readonly Value[], values: readonly Value[]): string =>
  `(${values.map((value, i) => `${printer.spell(names[i])} = ${printer.spell(value)}`).join(", ")})`;

export function withTypes(
  parser: Parser,
  state: OpState,
  names: readonly Argument[],
  types: readonly Type[],
): Argument[] {
  if (names.length !== types.length)
    state.fail(parser, `has ${names.length} loop-carried values but ${types.length} types`);
  return names.map((name, i) => ({ ...name, type: types[i] }));
}

/** Reads `iter_args(...) -> types` into the operands `inits` and the results, and gives the body's arguments. */
export function parseIterArgs(parser: Parser, state: OpState, inits: string): Argument[] {
  if (!parser.accept("iter_args")) return [];
  const { names, values } = parseAssignments(parser);
  state.operands[inits] = values;
  parser.expect("->");
  state.types[inits] = parser.resultTypes();
  return withTypes(parser, state, names, state.types[inits]);
}

export function spellIterArgs(printer: Printer, body: Region, inits: readonly Value[]): string {
  if (inits.length === 0) return "";
  const assignments = spellAssignments(printer, body.entry.arguments.slice(1), inits);
  return ` iter_args${assignments} -> (${printer.spell(typesOf(inits))})`;
}

/** `{then} else {else}`, as a directive. */
export const branchesSyntax: Syntax<{ thenRegion: Region; elseRegion: Region }> = {
  parse(parser, { regions }) {
    regions.thenRegion = [parser.region()];
    if (parser.accept("else")) regions.elseRegion = [parser.region()];
  },
  print(printer, { thenRegion, elseRegion }) {
    printer.region(thenRegion);
    if (elseRegion.isEmpty) return;
    printer.write(" else ");
    printer.region(elseRegion);
  },
};

/** What is wrong, unless the region has a block that takes and yields values of these types. */
export function expectBody(
  what: string,
  { first }: Region,
  takes: readonly Type[],
  yields?: readonly Type[],
): string | undefined {
  if (!first) return `expects ${what} to have a block`;
  return (
    expectTypes(`the arguments of ${what}`, first.arguments, takes) ??
    (yields && expectTypes(`the values that ${what} yields`, first.terminator.operands, yields))
  );
}

export function verifyBranches(view: {
  thenRegion: Region;
  elseRegion: Region;
  results: readonly Value[];
}): string | undefined {
  const types = typesOf(view.results);
  const problem = expectBody("the then region", view.thenRegion, [], types);
  if (problem || !view.elseRegion.isEmpty) return problem ?? expectBody("the else region", view.elseRegion, [], types);
  return types.length > 0 ? "must have an else block if defining values" : undefined;
}

/** What the body of a loop or a branch gives its terminator. */
// biome-ignore lint/suspicious/noConfusingVoidType: a body that yields nothing need not return
export type Yielded = readonly Value[] | void;
export type LoopBody = (builder: Builder, counter: Value, carried: Value[]) => Yielded;

/** Adds a block to the region, has `body` fill it, and ends it with `terminator`. */
export function buildBlock(
  builder: Builder,
  region: Region,
  argumentTypes: readonly Type[],
  terminator: OpDefinition,
  body: (builder: Builder, blockArguments: Value[]) => Yielded,
): void {
  const block = region.addBlock(argumentTypes);
  const inside = builder.at(block);
  inside.generic(terminator, { operands: body(inside, block.arguments) ?? [] });
}

/** Whether the loop's body holds only its terminator. */
export const hasEmptyBody = ({ regions: [{ entry }] }: Operation): boolean => entry.first === entry.last;

/** What a loop with an empty body gives, where that is plain to see. `runs` says that it makes a trip. */
export function resultsOfEmptyLoop(body: Region, inits: readonly Value[], runs = false): Value[] | undefined {
  const { entry } = body;
  const results = entry.terminator.operands.map((value, i) =>
    value === entry.arguments[i + 1] ? inits[i] : runs && value.block !== entry ? value : undefined,
  );
  return results.every((value) => value !== undefined) ? results : undefined;
}

/** Says whether it did. */
export function dropEmptyElse({ op, elseRegion: { first } }: { op: Operation; elseRegion: Region }): boolean {
  if (!first || first.first !== first.last || op.results.length > 0) return false;
  first.erase();
  return true;
}
