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
  /** Writes at the start of the stretch, so sizes must be known there. */
  private readonly start: Emitter;
  private readonly onHeap: Value[] = [];
  private stackLeft: number;

  private constructor(builder: Builder) {
    const marker = builder.create(arith.Constant, { value: integerAttr(0) });
    this.start = new Emitter(Builder.before(marker.op));
    // Only a function's own block may use the stack, which in a loop would grow with every trip.
    this.stackLeft = func.Func.is(builder.block.parentOp) ? MOST_STACK_ELEMENTS : 0;
  }

  static during(e: Emitter, write: (scratch: Scratch) => void): void {
    const scratch = new Scratch(e.builder);
    write(scratch);
    for (const buffer of scratch.onHeap) e.create(memref.Dealloc, { memref: buffer });
  }

  take(...factors: Index[]): Value {
    const count = this.start.index.mul(...factors);
    if (isKnown(count) && count > 0 && count <= this.stackLeft) {
      this.stackLeft -= count;
      return this.start.value(memref.Alloca, { result: memrefType([count], f64), alignment: CACHE_LINE_BYTES });
    }
    const buffer = allocate(this.start, [count]);
    this.onHeap.push(buffer);
    return buffer;
  }

  /** Its rows start on cache lines, an odd number apart, so that a column does not crowd into one set of the cache. */
  matrix(rows: Index, width: Index): Matrix {
    const { index } = this.start;
    const isNarrow = isKnown(width) && width <= LINE_ELEMENTS;
    const rowStride = isNarrow ? width : index.add(index.roundUp(width, 2 * LINE_ELEMENTS), LINE_ELEMENTS);
    return { buffer: this.take(rows, rowStride), offset: 0, rowStride, columnStride: width === 1 ? 0 : 1 };
  }
}
