// Ops that move or combine elements. The checker has made sure of their ranks, axes and static sizes.
import { type Builder, isStaticShape, type Shape } from "@mountain-goat/ir-core";
import { mg } from "@mountain-goat/ir-core/dialects";
import { stretch, stretchedShape } from "./elementwise.ts";
import { checkEqual, type Length, lengthOf, lengthsOf, product, shapeFrom, sized } from "./lengths.ts";

export const transpose = (builder: Builder, input: mg.Tensor): mg.Tensor =>
  builder.create(mg.Transpose, { input, result: mg.tensorOf(mg.swapLastTwo(input.type.shape)) }).result;

export function permute(builder: Builder, input: mg.Tensor, permutation: readonly number[]): mg.Tensor {
  const result = mg.tensorOf(permutation.map((axis) => input.type.shape[axis]));
  return builder.create(mg.Permute, { input, permutation, result }).result;
}

const hasShape = (input: mg.Tensor, shape: Shape): boolean => mg.tensorOf(shape) === input.type;

/** Whether types alone show that the tensor has these lengths. */
const isAlready = (input: mg.Tensor, lengths: readonly Length[]): boolean =>
  isStaticShape(input.type.shape) && hasShape(input, shapeFrom(lengths));

export const reshape = (builder: Builder, input: mg.Tensor, lengths: readonly Length[]): mg.Tensor =>
  isAlready(input, lengths) ? input : builder.create(mg.Reshape, { input, ...sized(lengths) }).result;

export const broadcast = (builder: Builder, input: mg.Tensor, lengths: readonly Length[]): mg.Tensor =>
  isAlready(input, lengths) ? input : builder.create(mg.Broadcast, { input, ...sized(lengths) }).result;

/** Reshapes to one axis for each group, as long as the product of the group's axes. */
function regroup(builder: Builder, input: mg.Tensor, groups: readonly (readonly number[])[]): mg.Tensor {
  if (groups.length === input.type.rank && groups.every(({ length }) => length === 1)) return input;
  const merged = (group: readonly number[]): Length =>
    product(
      builder,
      group.map((axis) => lengthOf(builder, input, axis)),
    );
  return reshape(builder, input, groups.map(merged));
}

const axesOf = ({ type }: mg.Tensor): number[] => [...type.shape.keys()];
const axesExcept = (input: mg.Tensor, others: readonly number[]): number[] =>
  axesOf(input).filter((axis) => !others.includes(axis));

export const flattened = (builder: Builder, input: mg.Tensor): mg.Tensor => regroup(builder, input, [axesOf(input)]);

/** Each of these axes has size 1. */
export const dropAxes = (builder: Builder, input: mg.Tensor, axes: readonly number[]): mg.Tensor =>
  regroup(
    builder,
    input,
    axesExcept(input, axes).map((axis) => [axis]),
  );

export const reduce = (builder: Builder, input: mg.Tensor, kind: mg.Reduction, axis: number): mg.Tensor =>
  builder.create(mg.Reduce, { input, kind, axis, result: mg.tensorOf(input.type.shape.with(axis, 1)) }).result;

/** As `numpy.matmul`: a vector is a row on the left and a column on the right, and batch axes stretch. */
export function matmul(builder: Builder, a: mg.Tensor, b: mg.Tensor): mg.Tensor {
  const [isRow, isColumn] = [a.type.rank === 1, b.type.rank === 1];
  const matrices = [isRow ? regroup(builder, a, [[], [0]]) : a, isColumn ? regroup(builder, b, [[0], []]) : b];
  const [lhs, rhs] = matrices.map((matrix) => stretch(builder, matrix, matrices, 2));
  const [left, right] = [lhs.type.shape, rhs.type.shape];
  const batch = stretchedShape(left.slice(0, -2), right.slice(0, -2));
  const result = mg.tensorOf([...batch, left[batch.length], right[batch.length + 1]]);
  const added = [...(isRow ? [batch.length] : []), ...(isColumn ? [batch.length + 1] : [])];
  return dropAxes(builder, builder.create(mg.Matmul, { lhs, rhs, result }).result, added);
}

function asMatrix(builder: Builder, input: mg.Tensor, rows: readonly number[], columns: readonly number[]): mg.Tensor {
  const order = [...rows, ...columns];
  const ordered = order.every((axis, position) => axis === position) ? input : permute(builder, input, order);
  return regroup(builder, ordered, [axesOf(input).slice(0, rows.length), axesOf(input).slice(rows.length)]);
}

/** One side of a contraction. */
export interface Factor {
  readonly tensor: mg.Tensor;
  readonly paired: readonly number[];
}

/** A matrix product, with the paired axes of each side merged into its inner size. */
export function contract(builder: Builder, a: Factor, b: Factor): mg.Tensor {
  const [left, right] = [a, b].map(({ tensor, paired }) => axesExcept(tensor, paired));
  const [first, second] = [a, b].map(({ tensor }) => lengthsOf(builder, tensor));
  // The product would compare only the merged sizes, and 2 * 3 is 3 * 2.
  for (const [pair, i] of a.paired.entries()) {
    const k = b.paired[pair];
    checkEqual(builder, first[i], second[k], `contract: paired axes ${i} and ${k} differ at runtime`);
  }
  const lhs = asMatrix(builder, a.tensor, left, a.paired);
  const matrix = matmul(builder, lhs, asMatrix(builder, b.tensor, b.paired, right));
  const lengths = [...left.map((axis) => first[axis]), ...right.map((axis) => second[axis])];
  const isShaped = lengths.length === 0 || (left.length === 1 && right.length === 1);
  return isShaped ? matrix : reshape(builder, matrix, lengths);
}
