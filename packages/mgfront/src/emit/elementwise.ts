import { type Builder, isStatic, type Shape, type Size } from "@mountain-goat/ir-core";
import { mg } from "@mountain-goat/ir-core/dialects";
import { asTensor, axesOf, type Datum, sizeValue } from "./datum.ts";

/** Each op, beside what it does to constants. JavaScript's arithmetic is IEEE 754's. */
const UNARY = {
  neg: { op: mg.Neg, fold: (a: number) => -a },
  relu: { op: mg.Relu, fold: (a: number) => Math.max(a, 0) },
  exp: { op: mg.Exp, fold: Math.exp },
  sqrt: { op: mg.Sqrt, fold: Math.sqrt },
  log: { op: mg.Log, fold: Math.log },
};

const BINARY = {
  add: { op: mg.Add, fold: (a: number, b: number) => a + b },
  sub: { op: mg.Sub, fold: (a: number, b: number) => a - b },
  mul: { op: mg.Mul, fold: (a: number, b: number) => a * b },
  div: { op: mg.Div, fold: (a: number, b: number) => a / b },
  ge: { op: mg.Ge, fold: (a: number, b: number) => Number(a >= b) },
};

export type UnaryName = keyof typeof UNARY;
export type BinaryName = keyof typeof BINARY;

export function unary(builder: Builder, name: UnaryName, input: Datum): Datum {
  const { op, fold } = UNARY[name];
  return typeof input === "number" ? fold(input) : builder.create(op, { input, result: input.type }).result;
}

/** Shapes line up at the last axis, and an axis that one lacks counts as a 1. */
export function alignedSizes(a: Shape, b: Shape): [Size, Size][] {
  const rank = Math.max(a.length, b.length);
  return Array.from({ length: rank }, (_, axis) => [a.at(axis - rank) ?? 1, b.at(axis - rank) ?? 1]);
}

/** Only a static 1 takes the other's size. Every other axis keeps its own, for the op that follows to check. */
function stretch(builder: Builder, input: mg.Tensor, other: mg.Tensor): mg.Tensor {
  if (input.type.rank === 0 || input.type === other.type) return input;
  const [own, others] = [axesOf(input), axesOf(other)];
  const rank = Math.max(own.length, others.length);
  const axes = Array.from({ length: rank }, (_, axis) => {
    const [mine, theirs] = [own[own.length - rank + axis], others[others.length - rank + axis]];
    return mine && (mine.size !== 1 || !theirs) ? mine : theirs;
  });
  const result = mg.tensorOf(axes.map(({ size }) => size));
  if (result === input.type) return input;
  const sizes = axes.filter(({ size }) => !isStatic(size)).map((axis) => sizeValue(builder, axis));
  return builder.create(mg.Broadcast, { input, sizes, result }).result;
}

/** The operands' shapes must fit. */
export function binary(builder: Builder, name: BinaryName, a: Datum, b: Datum): Datum {
  const { op, fold } = BINARY[name];
  if (typeof a === "number" && typeof b === "number") return fold(a, b);
  const reversed = typeof a === "number";
  const [input, value] = reversed ? [b, a] : [a, b];
  if (name !== "ge" && typeof value === "number" && typeof input !== "number") {
    return builder.create(mg.Scalar, { input, op: name, reversed, value, result: input.type }).result;
  }
  const [first, second] = [asTensor(builder, a), asTensor(builder, b)];
  const [lhs, rhs] = [stretch(builder, first, second), stretch(builder, second, first)];
  const shape = alignedSizes(lhs.type.shape, rhs.type.shape).map(([x, y]) =>
    x === 1 || (!isStatic(x) && y !== 1) ? y : x,
  );
  return builder.create(op, { lhs, rhs, result: mg.tensorOf(shape) }).result;
}
