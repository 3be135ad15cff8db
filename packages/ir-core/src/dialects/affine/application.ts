// An affine map together with the values that it is applied to, and how the two are spelled.
import { type AffineExpr, type AffineVariable, affineDim, affineSymbol, formatAffine } from "../../ir/affine-expr.ts";
import { type AffineMap, affineMap, type IntegerSet } from "../../ir/affine-map.ts";
import type { Value } from "../../ir/value.ts";
import type { OperandRef } from "../../text/name-scopes.ts";
import { parseAffineExpr } from "../../text/parse-affine.ts";
import type { Parser } from "../../text/parser.ts";
import type { Printer } from "../../text/printer.ts";

/** The operands are the map's dimensions, and then its symbols. */
export interface Application<Operand = Value> {
  readonly map: AffineMap;
  readonly operands: readonly Operand[];
}

export type Inputs = AffineMap | IntegerSet;

export const operandFor = <T>({ dims }: Inputs, operands: readonly T[], { kind, position }: AffineVariable): T =>
  operands[kind === "dim" ? position : dims + position];

/** Gives each distinct operand a dimension or a symbol, in the order in which they are met. */
export class Variables<Operand = Value> {
  private readonly dims = new Map<unknown, [AffineVariable, Operand]>();
  private readonly symbols = new Map<unknown, [AffineVariable, Operand]>();

  of(kind: AffineVariable["kind"], operand: Operand, key: unknown = operand): AffineVariable {
    const known = kind === "dim" ? this.dims : this.symbols;
    const entry = known.get(key) ?? [(kind === "dim" ? affineDim : affineSymbol)(known.size), operand];
    known.set(key, entry);
    return entry[0];
  }

  apply(results: readonly AffineExpr[]): Application<Operand> {
    const operands = [...this.dims.values(), ...this.symbols.values()].map(([, operand]) => operand);
    return { map: affineMap(this.dims.size, this.symbols.size, results), operands };
  }
}

/** Reads expressions with operands in place of variables, as in `%i + symbol(%n)`. */
export function inlineReader(parser: Parser, variables: Variables<OperandRef>): () => AffineExpr {
  // As in MLIR, an operand stays what it was when this reader first met it.
  const kinds = new Map<string, AffineVariable["kind"]>();
  const variable = (): AffineExpr => {
    const isSymbol = parser.accept("symbol");
    const operand = isSymbol ? parser.between("(", ")", () => parser.operand()) : parser.operand();
    const key = `${operand.name}#${operand.result}`;
    const kind = kinds.get(key) ?? (isSymbol ? "symbol" : "dim");
    kinds.set(key, kind);
    return variables.of(kind, operand, key);
  };
  return () => parseAffineExpr(parser, variable);
}

export function spellInline(printer: Printer, { map, operands }: Application): string[] {
  const name = (variable: AffineVariable): string => {
    const operand = printer.spell(operandFor(map, operands, variable));
    return variable.kind === "dim" ? operand : `symbol(${operand})`;
  };
  return map.results.map((result) => formatAffine(result, name));
}

/** `#map(dims)[symbols]`, or the same of a set. */
export function parseApplied<T extends Inputs>(
  parser: Parser,
  kind: abstract new (...args: never[]) => T,
  what: string,
): [T, OperandRef[]] {
  const start = parser.position;
  const inputs = parser.attribute();
  if (!(inputs instanceof kind)) parser.fail(`expected ${what}`, start);
  const dims = parser.between("(", ")", () => parser.operands());
  const symbols = parser.at("[") ? parser.between("[", "]", () => parser.operands()) : [];
  if (dims.length !== inputs.dims || symbols.length !== inputs.symbols) {
    parser.fail(`expected ${inputs.dims} dimension and ${inputs.symbols} symbol operands`, start);
  }
  return [inputs, [...dims, ...symbols]];
}

export function spellApplied(printer: Printer, inputs: Inputs, operands: readonly Value[]): string {
  const symbols = inputs.symbols > 0 ? `[${printer.spell(operands.slice(inputs.dims))}]` : "";
  return `${printer.show(inputs)}(${printer.spell(operands.slice(0, inputs.dims))})${symbols}`;
}

export const expectInputs = ({ dims, symbols }: Inputs, operands: readonly Value[]): string | undefined =>
  operands.length === dims + symbols
    ? undefined
    : `expects ${dims + symbols} operands for its dimensions and symbols, but got ${operands.length}`;
