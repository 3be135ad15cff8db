// Other ways of looking at the same memory.
import { definedBy, defineOp } from "../../define/op.ts";
import type { Folded } from "../../define/op-spec.ts";
import { pure } from "../../define/traits.ts";
import { anyMemRef, derivedFrom, rankedMemRef, variadic } from "../../define/value-specs.ts";
import { type StridedLayout, stridedLayoutAttr, stridedLayoutOf } from "../../ir/attributes.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Type } from "../../ir/interned.ts";
import {
  DYNAMIC,
  i8,
  index,
  isStatic,
  isStaticShape,
  MemRefType,
  memrefType,
  multiplySizes,
  type Shape,
  type Size,
  shapesCompatible,
  sizesCompatible,
  type UnrankedMemRefType,
} from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import {
  dynamicPart,
  expectMixedList,
  type Mixed,
  mixedList,
  mixedListSyntax,
  sizesAttribute,
  staticPart,
} from "../common/mixed-list.ts";
import { anyIndex, CAST_FORMAT, castIncompatible, expectDynamicSizes, indexList } from "../common/shaped.ts";

type AnyMemRef = MemRefType | UnrankedMemRefType;

export function expectSameMemory(from: AnyMemRef, to: AnyMemRef): string | undefined {
  if (from.memorySpace !== to.memorySpace) return `different memory spaces specified for '${from}' and '${to}'`;
  return from.elementType === to.elementType
    ? undefined
    : `different element types specified for '${from}' and '${to}'`;
}

const layoutsCompatible = (a: StridedLayout | undefined, b: StridedLayout | undefined): boolean =>
  !!a && !!b && sizesCompatible(a.offset, b.offset) && shapesCompatible(a.strides, b.strides);

export function canCast(from: AnyMemRef, to: AnyMemRef): boolean {
  if (expectSameMemory(from, to)) return false;
  if (!(from instanceof MemRefType && to instanceof MemRefType))
    return from instanceof MemRefType || to instanceof MemRefType;
  const sameLayout = from.layout === to.layout || layoutsCompatible(stridedLayoutOf(from), stridedLayoutOf(to));
  return sameLayout && shapesCompatible(from.shape, to.shape);
}

export const Cast = defineOp("memref.cast", {
  summary: "The same memory, with more or less of its shape and layout in its type.",
  operands: { source: anyMemRef },
  results: { result: anyMemRef },
  traits: [pure],
  format: CAST_FORMAT,
  resultNames: () => ["cast"],
  verify: ({ source, result }) => (canCast(source.type, result.type) ? undefined : castIncompatible(source, result)),
  fold: ({ source, result }): Folded =>
    [source, definedBy(source, Cast)?.source].find((each) => each?.type === result.type),
});

/** Where a view starts, how far it reaches and how it steps. */
export interface Window {
  readonly offsets: readonly Mixed[];
  readonly sizes: readonly Mixed[];
  readonly strides: readonly Mixed[];
}

const PARTS = ["offsets", "sizes", "strides"] as const;
type Part = (typeof PARTS)[number];
type WindowFields = Readonly<Record<Part, readonly Value[]> & Record<`static_${Part}`, Shape>>;

export function windowOf(view: WindowFields): Window {
  const [offsets, sizes, strides] = PARTS.map((part) => mixedList(view[`static_${part}`], view[part]));
  return { offsets, sizes, strides };
}

/** A window as a builder takes it. */
export const windowFields = ({ offsets, sizes, strides }: Window): WindowFields => ({
  offsets: dynamicPart(offsets),
  sizes: dynamicPart(sizes),
  strides: dynamicPart(strides),
  static_offsets: staticPart(offsets),
  static_sizes: staticPart(sizes),
  static_strides: staticPart(strides),
});

const verifyWindow = (view: WindowFields, offsets: number, rank: number): string | undefined =>
  PARTS.map((part) =>
    expectMixedList(part.slice(0, -1), view[`static_${part}`], view[part], part === "offsets" ? offsets : rank),
  ).find(Boolean) ??
  ([...view.static_offsets, ...view.static_sizes].some((size) => isStatic(size) && size < 0)
    ? "expected offsets and sizes to be non-negative"
    : undefined);

const windowOperands = { offsets: indexList, sizes: indexList, strides: indexList };
const [OFFSETS, SIZES, STRIDES] = PARTS.map((part) => `custom<${part}>($static_${part})`);
const TYPES = "attr-dict `:` type($source) `to` type($result)";

const windowed = {
  results: { result: rankedMemRef },
  attributes: { static_offsets: sizesAttribute, static_sizes: sizesAttribute, static_strides: sizesAttribute },
  traits: [pure],
  directives: Object.fromEntries(PARTS.map((part) => [part, mixedListSyntax(part)])),
};

export const ReinterpretCast = defineOp("memref.reinterpret_cast", {
  ...windowed,
  summary: "The source's buffer, with a new offset, sizes and strides.",
  operands: { source: anyMemRef, ...windowOperands },
  format: `$source \`to\` \`offset\` \`\` \`:\` ${OFFSETS} \`,\` \`sizes\` \`\` \`:\` ${SIZES} \`,\` \`strides\` \`\` \`:\` ${STRIDES} ${TYPES}`,
  resultNames: () => ["reinterpret_cast"],
  verify(view) {
    const { type } = view.result;
    const problem = verifyWindow(view, 1, type.rank) ?? expectSameMemory(view.source.type, type);
    if (problem) return problem;
    const given = { offset: view.static_offsets[0], strides: view.static_strides };
    const fits = shapesCompatible(type.shape, view.static_sizes) && layoutsCompatible(stridedLayoutOf(type), given);
    return fits
      ? undefined
      : `expected a result type with the offset, sizes and strides that it is given, but got '${type}'`;
  },
});

/** A factor of 0 gives 0, even when the other is not known. */
export const scaleSize = (a: Size, b: Size): Size => (a === 0 || b === 0 ? 0 : multiplySizes(a, b));

function subviewLayout(source: MemRefType, offsets: Shape, steps: Shape): StridedLayout | undefined {
  const layout = stridedLayoutOf(source);
  if (!layout) return undefined;
  const terms: Shape = [layout.offset, ...offsets.map((offset, axis) => scaleSize(offset, layout.strides[axis]))];
  return {
    offset: isStaticShape(terms) ? terms.reduce((a, b) => a + b) : DYNAMIC,
    strides: steps.map((step, axis) => scaleSize(step, layout.strides[axis])),
  };
}

type SubViewParts = WindowFields & { readonly source: Value<MemRefType>; readonly result: Value<MemRefType> };

/** The source's axis for each of the result's: a subview may drop axes of size 1. Undefined if its type is wrong. */
export function keptAxes({
  source,
  result,
  static_offsets,
  static_sizes,
  static_strides,
}: SubViewParts): number[] | undefined {
  const [full, reduced] = [subviewLayout(source.type, static_offsets, static_strides), stridedLayoutOf(result.type)];
  if (!full || !reduced || full.offset !== reduced.offset) return undefined;
  const kept: number[] = [];
  for (const [axis, size] of static_sizes.entries()) {
    if (size === result.type.shape[kept.length] && full.strides[axis] === reduced.strides[kept.length]) kept.push(axis);
    else if (size !== 1) return undefined;
  }
  return kept.length === result.type.rank ? kept : undefined;
}

/** The source must have strides. */
export function subviewType(
  source: MemRefType,
  { offsets, sizes, strides }: Window,
  kept?: readonly number[],
): MemRefType {
  const layout = subviewLayout(source, staticPart(offsets), staticPart(strides)) as StridedLayout;
  const keep = (list: Shape): Shape => kept?.map((axis) => list[axis]) ?? list;
  return memrefType(
    keep(staticPart(sizes)),
    source.elementType,
    stridedLayoutAttr(keep(layout.strides), layout.offset),
    source.memorySpace,
  );
}

const notStrided = (type: MemRefType): string | undefined =>
  stridedLayoutOf(type) ? undefined : `expects a strided memref, but got '${type}'`;

export const SubView = defineOp("memref.subview", {
  ...windowed,
  summary: "A part of a memref. The result may leave out axes of size 1.",
  operands: { source: rankedMemRef, ...windowOperands },
  format: `$source \`\` ${OFFSETS} ${SIZES} ${STRIDES} ${TYPES}`,
  resultNames: () => ["subview"],
  verify(view) {
    const { type } = view.source;
    const problem =
      verifyWindow(view, type.rank, type.rank) ?? expectSameMemory(type, view.result.type) ?? notStrided(type);
    if (problem || keptAxes(view)) return problem;
    return `expected result type to be '${subviewType(type, windowOf(view))}' or a rank-reduced version`;
  },
  fold({ source, result, static_offsets, static_strides }) {
    const isWhole = static_offsets.every((offset) => offset === 0) && static_strides.every((stride) => stride === 1);
    return isWhole && source.type === result.type && isStaticShape(source.type.shape) ? source : undefined;
  },
});

/** `kept` are the axes that the result has: all, by default. */
export const subview = (builder: Builder, source: Value, window: Window, kept?: readonly number[]): Value =>
  builder.value(SubView, {
    source,
    ...windowFields(window),
    result: subviewType(source.type as MemRefType, window, kept),
  });

export const reinterpretCast = (builder: Builder, source: Value, window: Window, result: MemRefType): Value =>
  builder.value(ReinterpretCast, { source, ...windowFields(window), result });

export const View = defineOp("memref.view", {
  summary: "A run of bytes, from an offset on, as a dense memref of any element type.",
  operands: { source: rankedMemRef, byte_shift: anyIndex, sizes: indexList },
  results: { result: rankedMemRef },
  traits: [pure],
  format: `$source \`[\` $byte_shift \`]\` \`\` \`[\` $sizes \`]\` ${TYPES}`,
  resultNames: () => ["view"],
  verify({ source: { type }, sizes, result }) {
    if (type.rank !== 1 || type.elementType !== i8)
      return `operand #0 must be 1D memref of i8 values, but got '${type}'`;
    if (type.layout || result.type.layout) return "expects a source and a result with no layout";
    return expectSameMemory(type, result.type.with(type.shape, i8)) ?? expectDynamicSizes(result, sizes);
  },
});

const fromSource = <T extends Type>(derive: (source: MemRefType) => T | T[]) =>
  derivedFrom<T>("source", (type) => (type instanceof MemRefType ? derive(type) : undefined));

const perAxis = variadic(fromSource(({ shape }) => shape.map(() => index)));
const QUERY_FORMAT = "$source `:` type($source) `->` type(results) attr-dict";

export const ExtractStridedMetadata = defineOp("memref.extract_strided_metadata", {
  summary: "The buffer, offset, sizes and strides of a memref.",
  operands: { source: rankedMemRef },
  results: {
    base_buffer: fromSource(({ elementType, memorySpace }) => memrefType([], elementType, undefined, memorySpace)),
    offset: anyIndex,
    sizes: perAxis,
    strides: perAxis,
  },
  traits: [pure],
  format: QUERY_FORMAT,
  resultNames: ({ sizes }) => [
    "base_buffer",
    "offset",
    ...["sizes", "strides"].flatMap((name) => sizes.map((_, axis) => (axis === 0 ? name : undefined))),
  ],
  verify: ({ source }) => notStrided(source.type),
});

export const ExtractAlignedPointerAsIndex = defineOp("memref.extract_aligned_pointer_as_index", {
  summary: "The address of a memref's buffer, before its offset.",
  operands: { source: anyMemRef },
  results: { result: anyIndex },
  traits: [pure],
  format: QUERY_FORMAT,
  resultNames: () => ["intptr"],
});
