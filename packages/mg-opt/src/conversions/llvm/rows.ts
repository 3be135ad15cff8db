// LLVM's vectors have one axis. A vector with more is nested arrays of its rows.
import {
  type Attributes,
  EnumAttr,
  type OpDefinition,
  type Operation,
  type Type,
  type Value,
} from "@mountain-goat/ir-core";
import { llvm } from "@mountain-goat/ir-core/dialects";
import { type Emitter, type Lowering, lower } from "./emitter.ts";

/** Where each row lies in a value of the type. */
export function rowPositions(type: Type): number[][] {
  if (!(type instanceof llvm.ArrayType)) return [[]];
  const inner = rowPositions(type.elementType);
  return Array.from({ length: type.length }, (_, i) => inner.map((position) => [i, ...position])).flat();
}

const rowType = (type: Type): Type => (type instanceof llvm.ArrayType ? rowType(type.elementType) : type);

/** A value of the type, from each of its rows. A scalar or a vector of one axis is its own one row. */
export function buildRows(e: Emitter, type: Type, rowAt: (position: readonly number[], type: Type) => Value): Value {
  if (!(type instanceof llvm.ArrayType)) return rowAt([], type);
  const row = rowType(type);
  return rowPositions(type).reduce((whole, position) => e.insert(whole, position, rowAt(position, row)), e.undef(type));
}

/** Computes each row of the result from that row of each operand. */
export const mapRows = (
  e: Emitter,
  type: Type,
  operands: Value[],
  compute: (rows: Value[], type: Type) => Value,
): Value =>
  buildRows(e, type, (position, row) =>
    compute(
      operands.map((operand) => e.extract(operand, position)),
      row,
    ),
  );

/** By the name of an attribute in `arith`: its name and its kind in `llvm`. */
const FLAGS = [
  ["fastmath", "fastmathFlags", llvm.fastmath],
  ["overflowFlags", "overflowFlags", llvm.overflow],
] as const;

/** The op's flags, where `to` can hold them, and the attributes that its own definition does not know. */
export function carriedAttributes({ attributes, definition }: Operation, to: OpDefinition): Attributes | undefined {
  let carried: Attributes | undefined;
  for (const name in attributes) {
    if (!definition.attributes.has(name)) carried = { ...carried, [name]: attributes[name] };
  }
  for (const [name, loweredName, kind] of FLAGS) {
    const flags = attributes[name];
    const lowered = flags instanceof EnumAttr && flags.keywords.length > 0 && kind.encode(flags.keywords as never[]);
    if (lowered && to.attributes.has(loweredName)) carried = { ...carried, [loweredName]: lowered };
  }
  return carried;
}

/** Lowers an op that works element by element, given what it does to a scalar or a row. */
export const rowByRow = (
  from: OpDefinition,
  compute: (e: Emitter, rows: Value[], type: Type, op: Operation) => Value,
): Lowering =>
  lower(from, (_, e) => {
    const op = e.source;
    return mapRows(e, e.typeOf(op.results[0]), e.operands(op.operands), (rows, type) => compute(e, rows, type, op));
  });

/** Lowers each op on the left to the one on its right. */
export const oneToOne = (pairs: readonly (readonly [OpDefinition, OpDefinition])[]): Lowering[] =>
  pairs.map(([from, to]) => rowByRow(from, (e, rows, type, op) => e.op(to, rows, type, carriedAttributes(op, to))));
