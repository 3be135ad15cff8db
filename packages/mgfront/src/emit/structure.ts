// Ops that move or combine elements. The checker has made sure of their ranks, axes and static sizes.
import { type Builder, elementCount, isStatic, type Shape, type Value } from "@mountain-goat/ir-core";
import { arith, mg } from "@mountain-goat/ir-core/dialects";
import { type Axis, axesOf, sizeValue } from "./datum.ts";

export const transpose = (builder: Builder, input: mg.Tensor): mg.Tensor =>
  builder.create(mg.Transpose, { input, result: mg.tensorOf(mg.swapLastTwo(input.type.shape)) }).result;

export function permute(builder: Builder, input: mg.Tensor, permutation: readonly number[]): mg.Tensor {
  const result = mg.tensorOf(permutation.map((axis) => input.type.shape[axis]));
  return builder.create(mg.Permute, { input, permutation, result }).result;
}

export const reshape = (builder: Builder, input: mg.Tensor, shape: Shape, sizes: readonly Value[] = []): mg.Tensor =>
  builder.create(mg.Reshape, { input, sizes, result: mg.tensorOf(shape) }).result;

export const reduce = (builder: Builder, input: mg.Tensor, kind: mg.Reduction, axis: number): mg.Tensor =>
  builder.create(mg.Reduce, { input, kind, axis, result: mg.tensorOf(input.type.shape.with(axis, 1)) }).result;

export const matmul = (builder: Builder, lhs: mg.Tensor, rhs: mg.Tensor): mg.Tensor =>
  builder.create(mg.Matmul, { lhs, rhs, result: mg.tensorOf([lhs.type.shape[0], rhs.type.shape[1]]) }).result;

/** Reshapes to one axis for each group, as long as the product of the group's axes. */
function regroup(builder: Builder, input: mg.Tensor, groups: readonly (readonly Axis[])[]): mg.Tensor {
  const shape = groups.map((group) => elementCount(group.map(({ size }) => size)));
  if (mg.tensorOf(shape) === input.type) return input;
  const product = (group: readonly Axis[]): Value =>
    group.map((axis) => sizeValue(builder, axis)).reduce((lhs, rhs) => builder.value(arith.MulI, { lhs, rhs }));
  return reshape(builder, input, shape, groups.filter((_, axis) => !isStatic(shape[axis])).map(product));
}

function asMatrix(builder: Builder, input: mg.Tensor, rows: readonly Axis[], columns: readonly Axis[]): mg.Tensor {
  const order = [...rows, ...columns].map(({ position }) => position);
  const isInOrder = order.every((axis, position) => axis === position);
  return regroup(builder, isInOrder ? input : permute(builder, input, order), [rows, columns]);
}

/** One side of a contraction. */
export interface Factor {
  readonly tensor: mg.Tensor;
  readonly paired: readonly number[];
}

function splitAxes({ tensor, paired }: Factor): { free: Axis[]; paired: Axis[] } {
  const axes = axesOf(tensor);
  return { free: axes.filter(({ position }) => !paired.includes(position)), paired: paired.map((axis) => axes[axis]) };
}

/** A matrix product, with the paired axes of each side merged into its inner size. */
export function contract(builder: Builder, a: Factor, b: Factor): mg.Tensor {
  const [left, right] = [splitAxes(a), splitAxes(b)];
  // The product would compare only the merged sizes, and 2 * 3 is 3 * 2.
  for (const [pair, first] of left.paired.entries()) {
    const second = right.paired[pair];
    if (isStatic(first.size) && isStatic(second.size)) continue;
    builder.create(mg.CheckEqual, {
      first: sizeValue(builder, first),
      second: sizeValue(builder, second),
      message: `contract: paired axes ${first.position} and ${second.position} differ at runtime`,
    });
  }
  const lhs = asMatrix(builder, a.tensor, left.free, left.paired);
  const product = matmul(builder, lhs, asMatrix(builder, b.tensor, right.paired, right.free));
  const groups = [...left.free, ...right.free].map((axis) => [axis]);
  return groups.length === 0 ? product : regroup(builder, product, groups);
}
