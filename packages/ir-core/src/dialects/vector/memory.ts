import { reads, writes } from "../../define/effects.ts";
import { defineOp } from "../../define/op.ts";
import { anyVector, derivedFrom, rankedMemRef, sameAs } from "../../define/value-specs.ts";
import { stridedLayoutOf } from "../../ir/attributes.ts";
import { i1, type MemRefType, VectorType, withElementType } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import { nontemporal } from "../memref/access.ts";
import { expectIndices, indexList } from "../shared/shaped.ts";
import { maskVector } from "./values.ts";

const place = { base: rankedMemRef, indices: indexList };
const PLACE = "$base `[` $indices `]`";

interface Place {
  readonly base: Value<MemRefType>;
  readonly indices: readonly Value[];
}

function verifyAccess({ base, indices }: Place, { type }: Value<VectorType>): string | undefined {
  const { elementType } = base.type;
  const fits = elementType === (elementType instanceof VectorType ? type : type.elementType);
  return fits ? expectIndices(base, indices) : `cannot move a '${type}' to or from a '${base.type}'`;
}

function verifyWhole(view: Place, vector: Value<VectorType>): string | undefined {
  const strides = stridedLayoutOf(view.base.type)?.strides;
  return strides && (strides.at(-1) ?? 1) === 1
    ? verifyAccess(view, vector)
    : "most minor memref dim must have unit stride";
}

const verifyMasked = (view: Place, vector: Value<VectorType>): string | undefined =>
  vector.type.rank === 1 ? verifyAccess(view, vector) : "expects vectors of rank 1";

const maskFor = (name: string) => derivedFrom(name, (type) => withElementType(type, i1), maskVector);

export const Load = defineOp("vector.load", {
  summary: "Reads a vector of neighbouring elements.",
  operands: place,
  results: { result: anyVector },
  attributes: { nontemporal },
  format: `${PLACE} attr-dict \`:\` type($base) \`,\` type($result)`,
  effects: ({ base }) => [reads(base)],
  verify: (view) => verifyWhole(view, view.result),
});

export const Store = defineOp("vector.store", {
  summary: "Writes a vector to neighbouring elements.",
  operands: { valueToStore: anyVector, ...place },
  attributes: { nontemporal },
  format: `$valueToStore \`,\` ${PLACE} attr-dict \`:\` type($base) \`,\` type($valueToStore)`,
  effects: ({ base }) => [writes(base)],
  verify: (view) => verifyWhole(view, view.valueToStore),
});

export const MaskedLoad = defineOp("vector.maskedload", {
  summary: "Reads the lanes whose mask is set, and takes the others from `pass_thru`.",
  operands: { ...place, mask: maskFor("pass_thru"), pass_thru: anyVector },
  results: { result: sameAs("pass_thru", anyVector) },
  format: `${PLACE} \`,\` $mask \`,\` $pass_thru attr-dict \`:\` type($base) \`,\` type($mask) \`,\` type($pass_thru) \`into\` type($result)`,
  effects: ({ base }) => [reads(base)],
  verify: (view) => verifyMasked(view, view.result),
});

export const MaskedStore = defineOp("vector.maskedstore", {
  summary: "Writes the lanes whose mask is set.",
  operands: { ...place, mask: maskFor("valueToStore"), valueToStore: anyVector },
  format: `${PLACE} \`,\` $mask \`,\` $valueToStore attr-dict \`:\` type($base) \`,\` type($mask) \`,\` type($valueToStore)`,
  effects: ({ base }) => [writes(base)],
  verify: (view) => verifyMasked(view, view.valueToStore),
});
