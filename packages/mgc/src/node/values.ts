// What callers pass and get back, and the checks that only JavaScript can make. The library checks ranks and sizes.
import { isFloat64Array } from "node:util/types";

/** Dense and row-major. */
export interface Tensor {
  readonly data: Float64Array;
  readonly shape: readonly number[];
}

/** A scalar is a number. */
export type Value = number | Tensor;

/** A bare `Float64Array` is a vector. */
export type Argument = Value | Float64Array;

/** Several results are an array. */
export type CompiledFunction = (...args: Argument[]) => Value | Value[];

/** From `mgfront --emit signatures`. A null size is known only at run time. */
export interface Signature {
  readonly name: string;
  readonly symbol: string;
  readonly parameters: readonly { readonly name: string; readonly shape: readonly (number | null)[] }[];
  readonly results: readonly { readonly shape: readonly (number | null)[] }[];
}

/** How many sizes an `mg_tensor` has room for. */
export const MAX_RANK = 8;

export const countOf = (shape: readonly number[]): number => shape.reduce((count, size) => count * size, 1);

const kindOf = (value: unknown): string => Object.prototype.toString.call(value).slice("[object ".length, -1);

/** The argument as a value whose shape accounts for exactly its elements. `place` names it. */
export function checkedValue(argument: unknown, place: string): Value {
  if (typeof argument === "number") return argument;
  if (isFloat64Array(argument)) return { data: argument, shape: [argument.length] };
  const { data, shape } = Object(argument);
  if (data === undefined) {
    throw new TypeError(`${place} must be a number, a Float64Array or { data, shape }, not ${kindOf(argument)}`);
  }
  if (!isFloat64Array(data)) throw new TypeError(`the data of ${place} must be a Float64Array, not ${kindOf(data)}`);
  const sizes = Array.isArray(shape) ? [...shape] : undefined;
  if (!sizes?.every((size) => Number.isSafeInteger(size) && size >= 0)) {
    throw new TypeError(`the shape of ${place} must be an array of whole numbers from 0 up`);
  }
  if (sizes.length > MAX_RANK) throw new RangeError(`${place} has rank ${sizes.length}, but the most is ${MAX_RANK}`);
  if (countOf(sizes) !== data.length) {
    throw new RangeError(`${place} has ${data.length} elements, but its shape is [${sizes.join(", ")}]`);
  }
  return sizes.length === 0 ? data[0] : { data, shape: sizes };
}
