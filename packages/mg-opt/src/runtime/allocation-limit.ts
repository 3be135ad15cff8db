// A tensor's size in bytes must never wrap around, or a small block would pass for a huge one.
import {
  Builder,
  definedBy,
  elementCount,
  fail,
  isStatic,
  type Operation,
  type OpView,
  type Shape,
  type ShapedType,
} from "@mountain-goat/ir-core";
import { arith, memref } from "@mountain-goat/ir-core/dialects";
import { countAsFloat } from "../emit/buffers.ts";
import { Emitter } from "../emit/emitter.ts";
import { isTensor } from "../tensors/tensor-code.ts";
import { Checks } from "./checks.ts";
import type { RuntimeCalls } from "./runtime-calls.ts";

/** Beyond any memory, and yet a size in bytes is still an exact number in the compiler. */
const MOST_ELEMENTS = 2 ** 50;

/** The product of the static sizes. A 0 is left out, since the strides of an empty tensor must fit too. */
const staticFactor = (shape: Shape): number =>
  elementCount(shape.filter((size) => isStatic(size) && size > 0)) as number;

export const isTooLarge = (shape: Shape): boolean => staticFactor(shape) > MOST_ELEMENTS;

export function refuseHugeResults({ location, results }: Operation): void {
  for (const result of results) {
    if (isTensor(result) && isTooLarge(result.type.shape))
      fail(location, `a tensor[${result.type.shape.join("x")}] is too large for any memory`);
  }
}

/** Whether its sizes are, at most, those of different axes of a buffer that exists. */
function copiesAShape({ dynamicSizes, result }: OpView<typeof memref.Alloc>): boolean {
  const dims = dynamicSizes.map((size) => definedBy(size, memref.Dim));
  const model = dims[0]?.source;
  if (!model || dims.some((dim) => dim?.source !== model)) return false;
  return (
    new Set(dims.map((dim) => dim?.index)).size === dims.length &&
    staticFactor(result.type.shape) <= staticFactor((model.type as ShapedType).shape)
  );
}

function guard(alloc: OpView<typeof memref.Alloc>, runtime: RuntimeCalls): void {
  const e = new Emitter(Builder.before(alloc.op));
  const known = staticFactor(alloc.result.type.shape);
  const factors = [...alloc.dynamicSizes, ...(known > 1 ? [known] : [])].map((size) => countAsFloat(e, size));
  const elements = factors.reduce((lhs, rhs) => e.value(arith.MulF, { lhs, rhs }));
  new Checks(e, runtime).failIf(e.float.compare(elements, "ogt", MOST_ELEMENTS), "mg_fail_memory", elements);
}

/** Checks each size that is known only at run time, in a function whose buffers have their places. */
export function guardAllocations(owner: Operation, runtime: RuntimeCalls): void {
  for (const op of owner.descendants()) {
    const alloc = memref.Alloc.match(op);
    if (alloc && alloc.dynamicSizes.length > 0 && !copiesAShape(alloc)) guard(alloc, runtime);
  }
}
