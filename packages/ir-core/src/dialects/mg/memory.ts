// The border between tensors and memory, inside a function whose callers already pass buffers.
import { defineOp } from "../../define/op.ts";
import { pure } from "../../define/traits.ts";
import { derivedFrom } from "../../define/value-specs.ts";
import type { Type } from "../../ir/interned.ts";
import { memrefType, TensorType } from "../../ir/types.ts";
import { floatTensor } from "./shape-rule.ts";

/** What holds a tensor: a dense memref, or for rank 0 the number itself. Any other type stays. */
export function bufferTypeOf(type: Type): Type {
  if (!(type instanceof TensorType)) return type;
  return type.rank === 0 ? type.elementType : memrefType(type.shape, type.elementType);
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
