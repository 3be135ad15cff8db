import {
  type Builder,
  DYNAMIC,
  f64,
  i64,
  type MemRefType,
  memrefType,
  type Shape,
  type Type,
  type Value,
} from "@mountain-goat/ir-core";
import { arith, memref } from "@mountain-goat/ir-core/dialects";
import type { Emitter } from "./emitter.ts";
import { type Index, isKnown } from "./index-math.ts";

export const ELEMENT_BYTES = 8;
export const CACHE_LINE_BYTES = 64;

export const shapeOf = (sizes: readonly Index[]): Shape => sizes.map((size) => (isKnown(size) ? size : DYNAMIC));

/** `sizes` has an entry for every axis. */
export function allocate(
  e: Emitter,
  sizes: readonly Index[],
  type: MemRefType = memrefType(shapeOf(sizes), f64),
): Value {
  const dynamicSizes = sizes.filter((_, axis) => type.shape[axis] === DYNAMIC).map((size) => e.index.value(size));
  return e.value(memref.Alloc, { dynamicSizes, result: type });
}

export function rowMajorStridesOf(e: Emitter, sizes: readonly Index[]): Index[] {
  const strides: Index[] = sizes.map(() => 1);
  for (let axis = sizes.length - 2; axis >= 0; axis--) strides[axis] = e.index.mul(strides[axis + 1], sizes[axis + 1]);
  return strides;
}

/** The same dense memory in another shape. */
export function reshapeBuffer(
  e: Emitter,
  source: Value,
  sizes: readonly Index[],
  type: MemRefType = memrefType(shapeOf(sizes), f64),
): Value {
  if (source.type === type && !type.shape.includes(DYNAMIC)) return source;
  const typed = sizes.map((size, axis) => (type.shape[axis] === DYNAMIC ? e.index.value(size) : type.shape[axis]));
  return memref.reinterpretCast(
    e.builder,
    source,
    { offsets: [0], sizes: typed, strides: rowMajorStridesOf(e, typed) },
    type,
  );
}

export const castBuffer = (builder: Builder, source: Value, type: Type): Value =>
  source.type === type ? source : builder.value(memref.Cast, { source, result: type });

export function countAsFloat(e: Emitter, count: Index): Value {
  if (isKnown(count)) return e.float.constant(count);
  return e.value(arith.SIToFP, { in: e.value(arith.IndexCast, { in: count, result: i64 }), result: f64 });
}
