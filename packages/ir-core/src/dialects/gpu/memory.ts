// The device's memory, as the host manages it.
import { flagAttribute } from "../../define/attribute-specs.ts";
import { allocates, frees, reads, writes } from "../../define/effects.ts";
import { defineOp } from "../../define/op.ts";
import { anyMemRef, rankedMemRef } from "../../define/value-specs.ts";
import { AffineMap } from "../../ir/affine-map.ts";
import { MemRefType, shapesCompatible } from "../../ir/types.ts";
import { expectDynamicSizes, indexList } from "../common/shaped.ts";
import { ASYNC, Async, dependencies, token } from "./async.ts";

export const Alloc = defineOp("gpu.alloc", {
  summary: "Takes memory on the device, which with `host_shared` the host can reach too.",
  operands: { ...dependencies, dynamicSizes: indexList, symbolOperands: indexList },
  results: { memref: rankedMemRef, ...token },
  attributes: { hostShared: flagAttribute },
  format: `${ASYNC} (\` \` \`host_shared\` $hostShared^)? \` \` \`(\` $dynamicSizes \`)\` (\`\` \`[\` $symbolOperands^ \`]\`)? attr-dict \`:\` type($memref)`,
  directives: { Async },
  resultNames: () => ["memref", "asyncToken"],
  effects: ({ memref }) => [allocates(memref)],
  verify({ memref, dynamicSizes, symbolOperands }) {
    const { layout } = memref.type;
    return layout instanceof AffineMap && layout.symbols !== symbolOperands.length
      ? "symbol operand count does not equal memref symbol count"
      : expectDynamicSizes(memref, dynamicSizes);
  },
});

export const Dealloc = defineOp("gpu.dealloc", {
  summary: "Gives back what `gpu.alloc` took.",
  operands: { ...dependencies, memref: rankedMemRef },
  results: token,
  format: `${ASYNC} $memref attr-dict \`:\` type($memref)`,
  directives: { Async },
  effects: ({ memref }) => [frees(memref)],
});

export const Memcpy = defineOp("gpu.memcpy", {
  summary: "Copies a buffer to, from or within the device.",
  operands: { ...dependencies, dst: anyMemRef, src: anyMemRef },
  results: token,
  format: `${ASYNC} $dst \`,\` $src \`:\` type($dst) \`,\` type($src) attr-dict`,
  directives: { Async },
  effects: ({ dst, src }) => [writes(dst), reads(src)],
  verify({ dst: { type: to }, src: { type: from } }) {
    if (to.elementType !== from.elementType) return "arguments have incompatible element type";
    const differ = to instanceof MemRefType && from instanceof MemRefType && !shapesCompatible(to.shape, from.shape);
    return differ ? "arguments have incompatible shape" : undefined;
  },
});
