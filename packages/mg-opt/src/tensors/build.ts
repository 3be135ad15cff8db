// Makes tensor ops whose result types follow from their operands.
import type { Builder, TensorType, Value } from "@mountain-goat/ir-core";
import { mg, tensor } from "@mountain-goat/ir-core/dialects";
import { Emitter } from "../emit/emitter.ts";
import type { Index } from "../emit/index-math.ts";

function sizeOf(e: Emitter, extent: mg.Extent): Index {
  if (Array.isArray(extent)) return e.index.mul(...extent.map((factor) => sizeOf(e, factor)));
  return typeof extent === "object" && "tensor" in extent
    ? tensor.dim(e.builder, extent.tensor, extent.axis)
    : (extent as Index);
}

/** The type with these extents, and the size of each `?` in it. */
export function shaped(b: Builder, extents: readonly mg.Extent[]): { type: TensorType; sizes: Value[] } {
  const e = new Emitter(b);
  const shape = extents.map((extent) => mg.staticSize(extent));
  const sizes = extents.filter((_, axis) => shape[axis] === "?").map((extent) => e.index.value(sizeOf(e, extent)));
  return { type: mg.tensorOf(shape), sizes };
}

/** An op that takes the sizes of its result: a broadcast, a reshape, or with no input an iota. */
export function resize(
  b: Builder,
  definition: typeof mg.Broadcast | typeof mg.Iota,
  input: Value | undefined,
  extents: readonly mg.Extent[],
): mg.Tensor {
  const { type, sizes } = shaped(b, extents);
  return b.generic(definition, { operands: input ? [input, ...sizes] : sizes, resultTypes: [type] })
    .results[0] as mg.Tensor;
}

export const permute = (b: Builder, input: mg.Tensor, permutation: readonly number[]): mg.Tensor =>
  b.create(mg.Permute, { input, permutation, result: mg.tensorOf(permutation.map((axis) => input.type.shape[axis])) })
    .result;

export const reduce = (b: Builder, input: mg.Tensor, axis: number, kind: mg.Reduction): mg.Tensor =>
  b.create(mg.Reduce, { input, axis, kind, result: mg.tensorOf(input.type.shape.with(axis, 1)) }).result;

export const castTo = (b: Builder, source: Value, { type }: Value): Value =>
  source.type === type ? source : b.value(tensor.Cast, { source, result: type });

export const axesOf = (value: mg.Tensor): number[] => value.type.shape.map((_, axis) => axis);
