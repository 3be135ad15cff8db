// Reading and writing memory, and asking about its shape.
import { boolAttribute, integerAttribute, withDefault } from "../../define/attribute-specs.ts";
import { reads, writes } from "../../define/effects.ts";
import { defineOp } from "../../define/op.ts";
import { pure } from "../../define/traits.ts";
import { anyMemRef, rankedMemRef } from "../../define/value-specs.ts";
import type { Builder } from "../../ir/builder.ts";
import { i32, MemRefType, shapesCompatible } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import { indexConstant } from "../arith/constant.ts";
import type { Mixed } from "../common/mixed-list.ts";
import { anyIndex, dimSpec, elementOf, expectIndices, foldedSize, indexList, sizesOf } from "../common/shaped.ts";
import { Alloc, Alloca } from "./buffers.ts";
import { keptAxes, ReinterpretCast, SubView, View, windowOf } from "./views.ts";

export const nontemporal = withDefault(boolAttribute, false, { stored: false });

export const Load = defineOp("memref.load", {
  summary: "Reads one element.",
  operands: { memref: rankedMemRef, indices: indexList },
  results: { result: elementOf("memref") },
  attributes: { nontemporal },
  format: "$memref `[` $indices `]` attr-dict `:` type($memref)",
  effects: ({ memref }) => [reads(memref)],
  verify: ({ memref, indices }) => expectIndices(memref, indices),
});

export const Store = defineOp("memref.store", {
  summary: "Writes one element.",
  operands: { value: elementOf("memref"), memref: rankedMemRef, indices: indexList },
  attributes: { nontemporal },
  format: "$value `,` $memref `[` $indices `]` attr-dict `:` type($memref)",
  effects: ({ memref }) => [writes(memref)],
  verify: ({ memref, indices }) => expectIndices(memref, indices),
});

export const Copy = defineOp("memref.copy", {
  summary: "Copies every element to memory of the same shape.",
  operands: { source: anyMemRef, target: anyMemRef },
  format: "$source `,` $target attr-dict `:` type($source) `to` type($target)",
  effects: ({ source, target }) => [reads(source), writes(target)],
  verify({ source: { type: from }, target: { type: to } }) {
    if (from.elementType !== to.elementType) return "requires the same element type for all operands";
    const differ = from instanceof MemRefType && to instanceof MemRefType && !shapesCompatible(from.shape, to.shape);
    return differ ? "requires the same shape for all operands" : undefined;
  },
});

export const Prefetch = defineOp("memref.prefetch", {
  summary: "Asks for an element to be brought into the cache. Locality runs from 0, none, to 3.",
  operands: { memref: rankedMemRef, indices: indexList },
  attributes: { isWrite: boolAttribute, localityHint: integerAttribute(i32), isDataCache: boolAttribute },
  format:
    "$memref `[` $indices `]` `,` custom<Access>($isWrite) `,` `locality` `<` $localityHint `>` `,` custom<Cache>($isDataCache) attr-dict `:` type($memref)",
  directives: {
    Access: {
      parse: (parser, state) => state.set("isWrite", parser.choice(["read", "write"]) === "write"),
      print: (printer, { isWrite }) => printer.write(isWrite ? "write" : "read"),
    },
    Cache: {
      parse: (parser, state) => state.set("isDataCache", parser.choice(["data", "instr"]) === "data"),
      print: (printer, { isDataCache }) => printer.write(isDataCache ? "data" : "instr"),
    },
  },
  verify: ({ memref, indices, localityHint }) =>
    localityHint < 0 || localityHint > 3 ? "expects a locality from 0 to 3" : expectIndices(memref, indices),
});

/** The sizes of a memref, where the op that made it was given them. */
export function givenSizes({ definingOp: op }: Value): readonly Mixed[] | undefined {
  const allocation = Alloc.match(op) ?? Alloca.match(op);
  if (allocation) return sizesOf(allocation.result, allocation.dynamicSizes);
  const [view, reinterpreted, part] = [View.match(op), ReinterpretCast.match(op), SubView.match(op)];
  if (view) return sizesOf(view.result, view.sizes);
  if (reinterpreted) return windowOf(reinterpreted).sizes;
  const sizes = part && windowOf(part).sizes;
  return sizes && keptAxes(part)?.map((axis) => sizes[axis]);
}

export const Dim = defineOp("memref.dim", dimSpec(anyMemRef, givenSizes));

export const Rank = defineOp("memref.rank", {
  summary: "The number of axes.",
  operands: { memref: anyMemRef },
  results: { result: anyIndex },
  traits: [pure],
  format: "$memref attr-dict `:` type($memref)",
  fold: ({ memref: { type } }) => (type instanceof MemRefType ? foldedSize(type.rank) : undefined),
});

export const dim = (builder: Builder, source: Value, axis: number): Value =>
  builder.value(Dim, { source, index: indexConstant(builder, axis) });
