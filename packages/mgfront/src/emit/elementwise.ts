import { type Builder, DYNAMIC, isStatic, type Shape, type Size } from "@mountain-goat/ir-core";
import { mg } from "@mountain-goat/ir-core/dialects";
import { erf, power, remainder, roundToEven } from "./arithmetic.ts";
import { asTensor, constantOf, type Datum, withValue } from "./datum.ts";
import { lengthOf, sized } from "./lengths.ts";

/** Each op, beside what it does to constants. JavaScript's arithmetic is IEEE 754's. */
export const UNARY = {
  neg: { op: mg.Neg, fold: (a: number) => -a },
  relu: { op: mg.Relu, fold: (a: number) => Math.max(a, 0) },
  exp: { op: mg.Exp, fold: Math.exp },
  sqrt: { op: mg.Sqrt, fold: Math.sqrt },
  log: { op: mg.Log, fold: Math.log },
  abs: { op: mg.Abs, fold: Math.abs },
  sign: { op: mg.Sign, fold: (a: number) => Math.sign(a) + 0 },
  floor: { op: mg.Floor, fold: Math.floor },
  round: { op: mg.Round, fold: roundToEven },
  tanh: { op: mg.Tanh, fold: Math.tanh },
  sin: { op: mg.Sin, fold: Math.sin },
  cos: { op: mg.Cos, fold: Math.cos },
  erf: { op: mg.Erf, fold: erf },
};

const BINARY = {
  add: { op: mg.Add, fold: (a, b) => a + b },
  sub: { op: mg.Sub, fold: (a, b) => a - b },
  mul: { op: mg.Mul, fold: (a, b) => a * b },
  div: { op: mg.Div, fold: (a, b) => a / b },
  mod: { op: mg.Mod, fold: remainder },
  pow: { op: mg.Pow, fold: power },
  atan2: { op: mg.Atan2, fold: Math.atan2 },
  maximum: { op: mg.Maximum, fold: Math.max },
  minimum: { op: mg.Minimum, fold: Math.min },
  lt: { op: mg.Lt, fold: (a, b) => Number(a < b) },
  le: { op: mg.Le, fold: (a, b) => Number(a <= b) },
  gt: { op: mg.Gt, fold: (a, b) => Number(a > b) },
  ge: { op: mg.Ge, fold: (a, b) => Number(a >= b) },
  eq: { op: mg.Eq, fold: (a, b) => Number(a === b) },
  ne: { op: mg.Ne, fold: (a, b) => Number(a !== b) },
  and: { op: mg.And, fold: (a, b) => Number(a !== 0 && b !== 0) },
  or: { op: mg.Or, fold: (a, b) => Number(a !== 0 || b !== 0) },
} satisfies Record<string, { op: typeof mg.Add; fold: (a: number, b: number) => number }>;

export type UnaryName = keyof typeof UNARY;
export type BinaryName = keyof typeof BINARY;

/** Constants give a constant, for which an op is emitted only if a `grad` may follow one of them. */
function foldOrEmit(operands: readonly Datum[], fold: (...values: number[]) => number, emit: () => mg.Tensor): Datum {
  if (operands.every((operand) => typeof operand === "number")) return fold(...operands);
  const values = operands.map(constantOf);
  return withValue(emit(), values.every((value) => value !== undefined) ? fold(...values) : undefined);
}

export function unary(builder: Builder, name: UnaryName, a: Datum): Datum {
  return foldOrEmit([a], UNARY[name].fold, () => {
    const input = asTensor(builder, a);
    return builder.create(UNARY[name].op, { input, result: input.type }).result;
  });
}

/** For each axis, its size in each shape. Shapes line up at the last axis, and an axis that one lacks counts as a 1. */
export function alignedSizes(...shapes: readonly Shape[]): Size[][] {
  // `Array.from` and `at` are slow enough to show, since every operator of a program comes here.
  const rank = shapes.reduce((most, { length }) => Math.max(most, length), 0);
  const sizes: Size[][] = [];
  for (let fromEnd = rank; fromEnd > 0; fromEnd--)
    sizes.push(shapes.map((shape) => (fromEnd > shape.length ? 1 : shape[shape.length - fromEnd])));
  return sizes;
}

/** What shapes that fit stretch to. */
export const stretchedShape = (...shapes: readonly Shape[]): Shape =>
  alignedSizes(...shapes).map(
    (sizes) => sizes.find((size) => isStatic(size) && size !== 1) ?? (sizes.includes(DYNAMIC) ? DYNAMIC : 1),
  );

/**
 * Only a static 1 takes another's size. Every other axis keeps its own, for the op that follows to check, and so do
 * the last `spared`.
 */
export function stretch(builder: Builder, input: mg.Tensor, all: readonly mg.Tensor[], spared: number = 0): mg.Tensor {
  if (input.type.rank === 0 || all.every(({ type }) => type === input.type || type.rank === 0)) return input;
  const rank = Math.max(...all.map(({ type }) => type.rank));
  const axes = Array.from({ length: rank }, (_, axis) => {
    const fromEnd = rank - axis;
    const candidates = fromEnd > spared ? [input, ...all] : [input];
    const source = candidates.find(({ type }) => (type.shape.at(-fromEnd) ?? 1) !== 1);
    return source && { source, axis: source.type.rank - fromEnd };
  });
  const shape = axes.map((each) => each?.source.type.shape[each.axis] ?? 1);
  if (mg.tensorOf(shape) === input.type) return input;
  const lengths = axes.map((each) => (each ? lengthOf(builder, each.source, each.axis) : 1));
  return builder.create(mg.Broadcast, { input, ...sized(lengths) }).result;
}

function stretchAll(builder: Builder, data: readonly Datum[]): { operands: mg.Tensor[]; result: mg.Tensor["type"] } {
  const tensors = data.map((datum) => asTensor(builder, datum));
  return {
    operands: tensors.map((input) => stretch(builder, input, tensors)),
    result: mg.tensorOf(stretchedShape(...tensors.map(({ type }) => type.shape))),
  };
}

/** The operands' shapes must fit. */
export function binary(builder: Builder, name: BinaryName, a: Datum, b: Datum): Datum {
  return foldOrEmit([a, b], BINARY[name].fold, () => {
    const reversed = typeof a === "number";
    const [other, value] = reversed ? [b, a] : [a, b];
    if (typeof value === "number" && (name === "add" || name === "sub" || name === "mul" || name === "div")) {
      const input = asTensor(builder, other);
      return builder.create(mg.Scalar, { input, op: name, reversed, value, result: input.type }).result;
    }
    const { operands, result } = stretchAll(builder, [a, b]);
    return builder.create(BINARY[name].op, { lhs: operands[0], rhs: operands[1], result }).result;
  });
}

export function where(builder: Builder, data: readonly Datum[]): Datum {
  return foldOrEmit(
    data,
    (condition, a, b) => (condition !== 0 ? a : b),
    () => {
      const { operands, result } = stretchAll(builder, data);
      const [condition, lhs, rhs] = operands;
      return builder.create(mg.Where, { condition, lhs, rhs, result }).result;
    },
  );
}
