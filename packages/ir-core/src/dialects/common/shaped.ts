// What the ops on tensors, memrefs and vectors have in common.
import { pure } from "../../define/traits.ts";
import { derivedFrom, exactly, type ValueSpec, variadic } from "../../define/value-specs.ts";
import { integerAttr } from "../../ir/attributes.ts";
import type { Attribute, Type } from "../../ir/interned.ts";
import { DYNAMIC, elementTypeOf, index, ShapedType } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import { constantIntegerOf } from "../../rewrite/fold.ts";
import { type Mixed, mixedList } from "./mixed-list.ts";

export const anyIndex = exactly(index);
export const indexList = variadic(anyIndex);
export const elementOf = (container: string) => derivedFrom(container, elementTypeOf);

export function expectIndices({ type }: Value<ShapedType>, indices: readonly Value[]): string | undefined {
  return indices.length === type.rank ? undefined : `requires ${type.rank} indices, but got ${indices.length}`;
}

export function expectDynamicSizes({ type }: Value<ShapedType>, sizes: readonly Value[]): string | undefined {
  const needed = type.shape.filter((size) => size === DYNAMIC).length;
  return sizes.length === needed ? undefined : `expects a size for each '?': ${needed}, but got ${sizes.length}`;
}

export const castIncompatible = (source: Value, result: Value): string =>
  `operand type '${source.type}' and result type '${result.type}' are cast incompatible`;

export const CAST_FORMAT = "$source attr-dict `:` type($source) `to` type($result)";

/** A size as what a fold gives. */
export const foldedSize = (size: Mixed): Value | Attribute =>
  typeof size === "number" ? integerAttr(size, index) : size;

/** The value's sizes, given those that its type leaves open. */
export const sizesOf = ({ type }: Value<ShapedType>, dynamic: readonly Value[]): Mixed[] =>
  mixedList(type.shape, dynamic);

interface DimView {
  readonly source: Value;
  readonly index: Value;
}

/** The axis that a `dim` asks for, if it is known and the source has it. */
export function knownAxis({ source: { type }, index }: DimView): number | undefined {
  const axis = constantIntegerOf(index);
  return axis !== undefined && type instanceof ShapedType && axis >= 0 && axis < type.rank ? axis : undefined;
}

/** `tensor.dim` and `memref.dim`. `givenSizes` are those that the op which made the source was given. */
export const dimSpec = <T extends Type>(
  container: ValueSpec<T, "one">,
  givenSizes: (source: Value) => readonly Mixed[] | undefined,
) => ({
  summary: "The size of one axis.",
  operands: { source: container, index: anyIndex },
  results: { result: anyIndex },
  traits: [pure],
  format: "attr-dict $source `,` $index `:` type($source)",
  resultNames: () => ["dim"],
  verify: ({ source: { type } }: DimView) =>
    type instanceof ShapedType && type.rank === 0 ? "expects a source of rank 1 or more" : undefined,
  isSpeculatable: (view: DimView) => knownAxis(view) !== undefined,
  fold(view: DimView): Value | Attribute | undefined {
    const axis = knownAxis(view);
    if (axis === undefined) return undefined;
    const declared = (view.source.type as ShapedType).shape[axis];
    const size = declared === DYNAMIC ? givenSizes(view.source)?.[axis] : declared;
    return size === undefined ? undefined : foldedSize(size);
  },
});

/** Whether `precise` is ranked and has every static size that `vague` has. */
export function knowsAsMuch(precise: Type, vague: Type): boolean {
  if (!(precise instanceof ShapedType && vague instanceof ShapedType)) return precise instanceof ShapedType;
  return vague.shape.every((size, axis) => size === DYNAMIC || size === precise.shape[axis]);
}
