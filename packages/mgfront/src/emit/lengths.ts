// Arithmetic on sizes and offsets, done here when they are static.
import { type Builder, DYNAMIC, isStatic, type Shape, type Size, utf8Bytes, type Value } from "@mountain-goat/ir-core";
import { arith, mg, tensor } from "@mountain-goat/ir-core/dialects";
import type { Datum } from "./datum.ts";

/** A static size or offset, or else an `index`. */
export type Length = number | Value;

export const sizeFrom = (length: Length): Size => (typeof length === "number" ? length : DYNAMIC);
export const shapeFrom = (lengths: readonly Length[]): Shape => lengths.map(sizeFrom);

/** The result type and the `sizes` of an op that is told its shape. */
export const sized = (lengths: readonly Length[]): { result: mg.Tensor["type"]; sizes: Value[] } => ({
  result: mg.tensorOf(shapeFrom(lengths)),
  sizes: lengths.filter((length) => typeof length !== "number"),
});

export function lengthOf(builder: Builder, source: mg.Tensor, axis: number): Length {
  const size = source.type.shape[axis];
  return isStatic(size) ? size : builder.value(tensor.Dim, { source, index: arith.indexConstant(builder, axis) });
}

export const lengthsOf = (builder: Builder, source: mg.Tensor): Length[] =>
  source.type.shape.map((_, axis) => lengthOf(builder, source, axis));

/** A static length is a constant. */
export const asScalar = (builder: Builder, length: Length): Datum =>
  typeof length === "number" ? length : (builder.value(mg.FromIndex, { input: length }) as mg.Tensor);

const operation =
  (op: typeof arith.AddI | typeof arith.DivUI, fold: (a: number, b: number) => number, neutral: number) =>
  (builder: Builder, a: Length, b: Length): Length => {
    if (typeof a === "number" && typeof b === "number") return fold(a, b);
    if (b === neutral) return a;
    const operands = [a, b].map((length) => arith.asIndex(builder, length));
    return builder.insert(op.make(builder.location, { lhs: operands[0], rhs: operands[1] })).results[0];
  };

export const plus = operation(arith.AddI, (a, b) => a + b, 0);
export const minus = operation(arith.SubI, (a, b) => a - b, 0);
export const over = operation(arith.DivUI, (a, b) => Math.floor(a / b), 1);
const times = operation(arith.MulI, (a, b) => a * b, 1);

export const product = (builder: Builder, lengths: readonly Length[]): Length =>
  lengths.reduce((before, length) => (before === 1 ? length : times(builder, before, length)), 1);

/** Two static lengths are the checker's to compare. */
const runTimeCheck =
  (op: typeof mg.CheckEqual) =>
  (builder: Builder, a: Length, b: Length, message: string): void => {
    if (a === b || (typeof a === "number" && typeof b === "number")) return;
    builder.create(op, {
      first: arith.asIndex(builder, a),
      second: arith.asIndex(builder, b),
      message: utf8Bytes(message),
    });
  };

export const checkEqual = runTimeCheck(mg.CheckEqual);
export const checkAtMost = runTimeCheck(mg.CheckAtMost);
