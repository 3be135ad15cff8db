// Splitting and joining axes. A reassociation lists, for each joined axis, the split ones that make it.
import { arrayAttribute, integerAttribute } from "../../define/attribute-specs.ts";
import { definedBy, defineOp } from "../../define/op.ts";
import type { Folded } from "../../define/op-spec.ts";
import { pure } from "../../define/traits.ts";
import { rankedMemRef } from "../../define/value-specs.ts";
import { type StridedLayout, stridedLayoutAttr, stridedLayoutOf } from "../../ir/attributes.ts";
import {
  DYNAMIC,
  elementCount,
  i64,
  type MemRefType,
  memrefType,
  multiplySizes,
  type Shape,
  type Size,
  sizesCompatible,
} from "../../ir/types.ts";
import { expectMixedList, mixedListSyntax, sizesAttribute } from "../common/mixed-list.ts";
import { indexList } from "../common/shaped.ts";

type Reassociation = readonly (readonly number[])[];

const reassociation = arrayAttribute(arrayAttribute(integerAttribute(i64)));
const TYPES = "attr-dict `:` type($src) `into` type($result)";

function verifyGroups(joined: Shape, split: Shape, groups: Reassociation): string | undefined {
  if (groups.length !== joined.length) return `expects ${joined.length} reassociation groups, but got ${groups.length}`;
  if (groups.length === 0)
    return split.every((size) => size === 1) ? undefined : "can only go between rank 0 and sizes of 1";
  const axes = groups.flat();
  if (axes.length !== split.length || axes.some((axis, i) => axis !== i) || groups.some(({ length }) => length === 0)) {
    return `expects its reassociation to list ${split.length} axes, in order`;
  }
  const wrong = groups.findIndex((group, axis) => elementCount(group.map((each) => split[each])) !== joined[axis]);
  return wrong < 0 ? undefined : `expects size ${joined[wrong]} to be the product of the sizes in group ${wrong}`;
}

/** Dense memory stays dense. Undefined where there are no such strides. */
function reshaped(
  source: MemRefType,
  shape: Shape,
  strides: (layout: StridedLayout) => Shape | undefined,
): MemRefType | undefined {
  const isDense = !source.layout || source.layout === stridedLayoutAttr([1], 0);
  if (isDense) return memrefType(shape, source.elementType, undefined, source.memorySpace);
  const layout = stridedLayoutOf(source);
  const steps = layout && strides(layout);
  return steps && memrefType(shape, source.elementType, stridedLayoutAttr(steps, layout.offset), source.memorySpace);
}

const expandedType = (source: MemRefType, shape: Shape, groups: Reassociation): MemRefType | undefined =>
  reshaped(source, shape, ({ strides }) => {
    if (groups.length === 0) return shape.map(() => 1);
    return groups.flatMap((group, axis) =>
      group.map((_, i) => multiplySizes(strides[axis], elementCount(group.slice(i + 1).map((each) => shape[each])))),
    );
  });

/** The stride of the axis that a group makes, unless it is known to have gaps. */
function joinedStride(shape: Shape, strides: Shape, group: readonly number[]): Size | undefined {
  const moving = group.filter((axis) => shape[axis] !== 1);
  const follows = (axis: number, i: number): boolean =>
    i === 0 || sizesCompatible(strides[moving[i - 1]], multiplySizes(strides[axis], shape[axis]));
  if (!moving.every(follows)) return undefined;
  const last = moving.at(-1) ?? group[0];
  // A size that is not known may be 1, and its stride then means nothing.
  return shape[last] === DYNAMIC && last !== group[0] ? DYNAMIC : strides[last];
}

const collapsedType = (source: MemRefType, shape: Shape, groups: Reassociation): MemRefType | undefined =>
  reshaped(source, shape, ({ strides }) => {
    const joined = groups.map((group) => joinedStride(source.shape, strides, group));
    return joined.every((stride) => stride !== undefined) ? joined : undefined;
  });

function expectType(actual: MemRefType, expected: MemRefType | undefined): string | undefined {
  if (!expected) return "invalid source layout map or collapsing non-contiguous dims";
  return actual === expected ? undefined : `expected result type to be '${expected}' but found '${actual}'`;
}

export const ExpandShape = defineOp("memref.expand_shape", {
  summary: "The same memory, with axes split into several.",
  operands: { src: rankedMemRef, output_shape: indexList },
  results: { result: rankedMemRef },
  attributes: { reassociation, static_output_shape: sizesAttribute },
  traits: [pure],
  format: `$src $reassociation \`output_shape\` custom<Shape>($static_output_shape) ${TYPES}`,
  directives: { Shape: mixedListSyntax("output_shape") },
  resultNames: () => ["expand_shape"],
  verify: ({ src, result: { type }, reassociation, output_shape, static_output_shape }) =>
    verifyGroups(src.type.shape, type.shape, reassociation) ??
    expectType(type, expandedType(src.type, type.shape, reassociation)) ??
    expectMixedList("output_shape", static_output_shape, output_shape, type.rank) ??
    (type.shape.every((size, axis) => size === DYNAMIC || size === static_output_shape[axis])
      ? undefined
      : "expects its output_shape to agree with its result type"),
  fold({ src, result }): Folded {
    const isDetermined = result.type.shape.filter((size) => size === DYNAMIC).length < 2;
    return [src, isDetermined ? definedBy(src, CollapseShape)?.src : undefined].find(
      (each) => each?.type === result.type,
    );
  },
});

export const CollapseShape = defineOp("memref.collapse_shape", {
  summary: "The same memory, with runs of axes joined into one.",
  operands: { src: rankedMemRef },
  results: { result: rankedMemRef },
  attributes: { reassociation },
  traits: [pure],
  format: `$src $reassociation ${TYPES}`,
  resultNames: () => ["collapse_shape"],
  verify: ({ src, result: { type }, reassociation }) =>
    verifyGroups(type.shape, src.type.shape, reassociation) ??
    expectType(type, collapsedType(src.type, type.shape, reassociation)),
  fold({ op, src, result }): Folded {
    const undoes = src.definingOp?.attributes.reassociation === op.attributes.reassociation;
    return [src, undoes ? definedBy(src, ExpandShape)?.src : undefined].find((each) => each?.type === result.type);
  },
});
