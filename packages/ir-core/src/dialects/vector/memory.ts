import { reads, writes } from "../../define/effects.ts";
import { defineOp } from "../../define/op.ts";
import { pure } from "../../define/traits.ts";
import { anyVector, derivedFrom, rankedMemRef, sameAs } from "../../define/value-specs.ts";
import { rowMajorStrides, stridedLayoutOf } from "../../ir/attributes.ts";
import {
  elementCount,
  elementTypeOf,
  i1,
  isStaticShape,
  type MemRefType,
  type Shape,
  VectorType,
  withElementType,
} from "../../ir/types.ts";
import { sameElements, type Value } from "../../ir/value.ts";
import { CAST_FORMAT, expectIndices, indexList } from "../common/shaped.ts";
import { nontemporal } from "../memref/access.ts";
import { maskVector, shapeOf } from "./values.ts";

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

export function hasUnitStride(type: MemRefType): boolean {
  const strides = stridedLayoutOf(type)?.strides;
  return strides !== undefined && (strides.at(-1) ?? 1) === 1;
}

const verifyWhole = (view: Place, vector: Value<VectorType>): string | undefined =>
  hasUnitStride(view.base.type) || elementCount(vector.type.shape) === 1
    ? verifyAccess(view, vector)
    : "most minor memref dim must have unit stride";

const verifyMasked = (view: Place, vector: Value<VectorType>): string | undefined =>
  vector.type.rank > 0 ? verifyAccess(view, vector) : "expects vectors of rank 1 or more";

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

function isRowMajor(type: MemRefType): boolean {
  const layout = stridedLayoutOf(type);
  return layout?.offset === 0 && sameElements(layout.strides, rowMajorStrides(type.shape));
}

const scalarShape = ({ shape, elementType }: MemRefType): Shape => [...shape, ...shapeOf(elementType)];

export const TypeCast = defineOp("vector.type_cast", {
  summary: "The same memory, with another number of its last axes inside its elements.",
  operands: { source: rankedMemRef },
  results: { result: rankedMemRef },
  traits: [pure],
  format: CAST_FORMAT,
  verify({ source: { type: from }, result: { type: to } }) {
    if (!isStaticShape(from.shape)) return "expects a statically shaped memref";
    if (!isRowMajor(from)) return "expects operand to be a memref with identity layout";
    if (!isRowMajor(to)) return "expects result to be a memref with identity layout";
    if (from.memorySpace !== to.memorySpace) return "expects result in same memory space";
    if (elementTypeOf(from.elementType) !== elementTypeOf(to.elementType))
      return "expects result and operand with same underlying scalar type";
    return sameElements(scalarShape(from), scalarShape(to))
      ? undefined
      : "expects concatenated result and operand shapes to be equal";
  },
});
