// The border between tensors and memory, inside a function whose callers already pass buffers.
import { defineOp } from "../../define/op.ts";
import { pure } from "../../define/traits.ts";
import { derivedFrom, exactly, rankedMemRef, variadic } from "../../define/value-specs.ts";
import type { Type } from "../../ir/interned.ts";
import { index, memrefType, TensorType } from "../../ir/types.ts";
import { floatTensor } from "./shape-rule.ts";

const bufferTypes = new Map<Type, Type>();

/** What holds a tensor: a dense memref, or for rank 0 the number itself. Any other type stays. */
export function bufferTypeOf(type: Type): Type {
  if (!(type instanceof TensorType)) return type;
  const known =
    bufferTypes.get(type) ?? (type.rank === 0 ? type.elementType : memrefType(type.shape, type.elementType));
  bufferTypes.set(type, known);
  return known;
}

export const Read = defineOp("mg.read", {
  summary: "The tensor that a buffer holds. The buffer must not change while the tensor is in use.",
  operands: { buffer: derivedFrom("result", bufferTypeOf) },
  results: { result: floatTensor },
  traits: [pure],
  format: "$buffer attr-dict `:` type($result)",
});

export const Write = defineOp("mg.write", {
  summary: "Fills a buffer of the right size with a tensor.",
  operands: { input: floatTensor, buffer: derivedFrom("input", bufferTypeOf) },
  format: "$input `to` $buffer attr-dict `:` type($input)",
  verify: ({ input }) => (input.type.rank > 0 ? undefined : "cannot write a scalar, which has no buffer"),
});

export const WritePart = defineOp("mg.write_part", {
  summary: "Puts a tensor in the part of a buffer that starts at the offsets, and leaves the rest as it is.",
  operands: { input: floatTensor, buffer: rankedMemRef, offsets: variadic(exactly(index)) },
  format: "$input `to` $buffer `[` $offsets `]` attr-dict `:` type($input) `,` type($buffer)",
  verify: ({ input, buffer, offsets }) =>
    offsets.length === input.type.rank && offsets.length === buffer.type.rank
      ? undefined
      : "expects an offset for each axis, and one rank throughout",
});
