import { type Builder, denseAttr, type Shape } from "@mountain-goat/ir-core";
import { mg, tensor } from "@mountain-goat/ir-core/dialects";

/** A constant that a `grad` may follow, so it is computed in the IR as well as here. */
export class Tracked {
  constructor(
    readonly value: number,
    readonly tensor: mg.Tensor,
  ) {}
}

/** What an expression comes to. A constant stays a number until an op needs it as an operand. */
export type Datum = number | Tracked | mg.Tensor;

export const shapeOf = (datum: Datum): Shape =>
  typeof datum === "number" || datum instanceof Tracked ? [] : datum.type.shape;

/** Undefined for anything but a constant. */
export function constantOf(datum: Datum): number | undefined {
  if (typeof datum === "number") return datum;
  return datum instanceof Tracked ? datum.value : undefined;
}

/** Undefined for anything but a constant, or a literal of constants. */
export function elementsOf(datum: Datum): Iterable<number> | undefined {
  if (typeof datum === "number") return [datum];
  if (datum instanceof Tracked) return [datum.value];
  const literal = datum.definingOp && mg.Constant.match(datum.definingOp)?.value;
  return literal?.elements().map(({ value }) => Number(value));
}

/** `tensor`, which is still a constant if there is a `value`. */
export const withValue = (tensor: mg.Tensor, value: number | undefined): Datum =>
  value === undefined ? tensor : new Tracked(value, tensor);

export function constant(builder: Builder, shape: Shape, elements: ArrayLike<number>): mg.Tensor {
  return builder.create(mg.Constant, { value: denseAttr(mg.tensorOf(shape), Float64Array.from(elements)) }).result;
}

export function asTensor(builder: Builder, datum: Datum): mg.Tensor {
  if (typeof datum === "number") return constant(builder, [], [datum]);
  return datum instanceof Tracked ? datum.tensor : datum;
}

/** Where a size is `?` on one side only, this is checked when the program runs. */
export function cast(builder: Builder, source: mg.Tensor, shape: Shape): mg.Tensor {
  const result = mg.tensorOf(shape);
  return result === source.type ? source : (builder.value(tensor.Cast, { source, result }) as mg.Tensor);
}

/** The same value, as something that a `grad` can name. */
export const asVariable = (builder: Builder, datum: Datum): Datum =>
  withValue(builder.create(mg.Variable, { input: asTensor(builder, datum) }).result, constantOf(datum));
