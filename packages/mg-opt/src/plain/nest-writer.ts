import { ShapedType, type Value } from "@mountain-goat/ir-core";
import { affine, func, memref } from "@mountain-goat/ir-core/dialects";
import type { Emitter } from "../emit/emitter.ts";
import { type Index, isKnown } from "../emit/index-math.ts";

export type Indices = readonly Index[];

/** Writes the scalar loops of one op: `affine` ones wherever MLIR allows them. A tensor of rank 0 is a number. */
export class NestWriter {
  /** Elsewhere a size that is known only at run time is no valid affine symbol. */
  private readonly isAtTopLevel: boolean;
  private readonly affineCounters = new Set<Index>();

  constructor(readonly e: Emitter) {
    this.isAtTopLevel = func.Func.is(e.builder.block.parentOp);
  }

  sizesOf(buffer: Value): Index[] {
    return buffer.type instanceof ShapedType ? this.e.index.sizesOf(buffer) : [];
  }

  forEach(sizes: Indices, body: (indices: Indices) => void, outer: Indices = []): void {
    const size = sizes[outer.length];
    const deeper = (i: Index): void => this.forEach(sizes, body, [...outer, i]);
    if (size === undefined) body(outer);
    else if (!this.isAtTopLevel && !isKnown(size)) this.e.loop({ to: size }, deeper);
    else {
      affine.buildFor(this.e.builder, 0, size, (builder, i) => {
        this.affineCounters.add(i);
        this.e.inside(builder, () => deeper(i));
      });
    }
  }

  load(buffer: Value, indices: Indices): Value {
    if (!(buffer.type instanceof ShapedType)) return buffer;
    if (this.areAffine(indices)) return affine.load(this.e.builder, buffer, indices);
    return this.e.value(memref.Load, { memref: buffer, indices: indices.map((i) => this.e.index.value(i)) });
  }

  store(value: Value, buffer: Value, indices: Indices): void {
    if (this.areAffine(indices)) affine.store(this.e.builder, value, buffer, indices);
    else this.e.create(memref.Store, { value, memref: buffer, indices: indices.map((i) => this.e.index.value(i)) });
  }

  /** Sets every element. */
  fill(buffer: Value, element: (indices: Indices) => Value): void {
    this.forEach(this.sizesOf(buffer), (indices) => this.store(element(indices), buffer, indices));
  }

  update(buffer: Value, indices: Indices, change: (element: Value) => Value): void {
    this.store(change(this.load(buffer, indices)), buffer, indices);
  }

  private areAffine(indices: Indices): boolean {
    return indices.every((i) => isKnown(i) || this.affineCounters.has(i));
  }
}
