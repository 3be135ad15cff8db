import { Builder, f64, integerAttr, memrefType, type Value } from "@mountain-goat/ir-core";
import { arith, func, memref } from "@mountain-goat/ir-core/dialects";
import { allocate, CACHE_LINE_BYTES, ELEMENT_BYTES } from "../emit/buffers.ts";
import { Emitter } from "../emit/emitter.ts";
import { type Index, isKnown } from "../emit/index-math.ts";
import type { Matrix } from "./vectors.ts";

export const LINE_ELEMENTS = CACHE_LINE_BYTES / ELEMENT_BYTES;
const MOST_STACK_ELEMENTS = 8192;

/** Working memory, which code at any depth may ask for, and which is had once for a whole stretch of code. */
export class Scratch {
  private readonly start: Emitter;
  private readonly onHeap: Value[] = [];
  private stackLeft: number;

  private constructor(private readonly e: Emitter) {
    const { builder } = e;
    const marker = builder.create(arith.Constant, { value: integerAttr(0) });
    this.start = new Emitter(Builder.before(marker.op));
    // Only a function's own block may use the stack, which in a loop would grow with every trip.
    this.stackLeft = func.Func.is(builder.block.parentOp) ? MOST_STACK_ELEMENTS : 0;
  }

  static during(e: Emitter, write: (scratch: Scratch) => void): void {
    const scratch = new Scratch(e);
    write(scratch);
    for (const buffer of scratch.onHeap) e.create(memref.Dealloc, { memref: buffer });
  }

  /** Code in a loop gets its memory at the start of the stretch, so its sizes must be known there. */
  private get place(): Emitter {
    return this.e.builder.block === this.start.builder.block ? this.e : this.start;
  }

  take(...factors: Index[]): Value {
    const count = this.place.index.mul(...factors);
    if (isKnown(count) && count > 0 && count <= this.stackLeft) {
      this.stackLeft -= count;
      return this.place.value(memref.Alloca, { result: memrefType([count], f64), alignment: CACHE_LINE_BYTES });
    }
    const buffer = allocate(this.place, [count]);
    this.onHeap.push(buffer);
    return buffer;
  }

  /** Its rows start on cache lines, an odd number apart, so that a column does not crowd into one set of the cache. */
  matrix(rows: Index, width: Index): Matrix {
    const { index } = this.place;
    const isNarrow = isKnown(width) && width <= LINE_ELEMENTS;
    const rowStride = isNarrow
      ? 2 ** Math.ceil(Math.log2(Math.max(width, 1)))
      : index.add(index.roundUp(width, 2 * LINE_ELEMENTS), LINE_ELEMENTS);
    return { buffer: this.take(rows, rowStride), offset: 0, rowStride, columnStride: width === 1 ? 0 : 1 };
  }
}
