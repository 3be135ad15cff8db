import { type Builder, denseAttr, isStatic, type Shape, type Size, type Value } from "@mountain-goat/ir-core";
import { arith, mg, tensor } from "@mountain-goat/ir-core/dialects";

/** What an expression comes to. A constant stays a number until an op needs it as an operand. */
export type Datum = number | mg.Tensor;

export const shapeOf = (datum: Datum): Shape => (typeof datum === "number" ? [] : datum.type.shape);

export function constant(builder: Builder, shape: Shape, elements: ArrayLike<number>): mg.Tensor {
  return builder.create(mg.Constant, { value: denseAttr(mg.tensorOf(shape), Float64Array.from(elements)) }).result;
}

export const asTensor = (builder: Builder, datum: Datum): mg.Tensor =>
  typeof datum === "number" ? constant(builder, [], [datum]) : datum;

/** Where a size is `?` on one side only, this is checked when the program runs. */
export function cast(builder: Builder, source: mg.Tensor, shape: Shape): mg.Tensor {
  const result = mg.tensorOf(shape);
  return result === source.type ? source : (builder.value(tensor.Cast, { source, result }) as mg.Tensor);
}

/** One axis of a tensor. */
export interface Axis {
  readonly tensor: mg.Tensor;
  readonly position: number;
  readonly size: Size;
}

export const axesOf = (tensor: mg.Tensor): Axis[] =>
  tensor.type.shape.map((size, position) => ({ tensor, position, size }));

/** The axis's size, as an `index`. */
export const sizeValue = (builder: Builder, { tensor: source, position, size }: Axis): Value =>
  isStatic(size)
    ? arith.indexConstant(builder, size)
    : builder.value(tensor.Dim, { source, index: arith.indexConstant(builder, position) });
