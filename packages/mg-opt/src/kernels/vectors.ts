import { type Builder, f64, i1, type Type, type Value, VectorType, vectorType } from "@mountain-goat/ir-core";
import { memref, vector } from "@mountain-goat/ir-core/dialects";
import { Emitter } from "../emit/emitter.ts";
import { FloatMath } from "../emit/float-math.ts";
import { type Index, isKnown } from "../emit/index-math.ts";
import { SelectingFloatMath } from "./extremes.ts";
import type { Target } from "./target.ts";

/** Where the elements of a matrix are in a one-dimensional buffer. A stride of 0 repeats them. */
export interface Matrix {
  readonly buffer: Value;
  readonly offset: Index;
  readonly rowStride: Index;
  readonly columnStride: Index;
  /** Whether each row has room for whole vectors, and is written in them. A masked store is slow to read back. */
  readonly isPadded?: boolean;
  /** Whether it may be so large that its rows come from main memory. */
  readonly isFar?: boolean;
}

export const transposed = (matrix: Matrix): Matrix => ({
  ...matrix,
  rowStride: matrix.columnStride,
  columnStride: matrix.rowStride,
});

/** The part of a row that one register holds. A chunk of one lane is a plain `f64`. */
export interface Chunk {
  readonly column: Index;
  readonly type: Type;
  /** Only at the end of a row: which lanes are inside it. */
  readonly mask?: Value;
  /** How many those are. */
  readonly count?: Index;
}

type Carried = readonly Value[];

export interface Sweep {
  /** How many chunks one trip takes, each with carried values of its own. */
  readonly unroll: number;
  initial(type: Type): Carried;
  step(chunk: Chunk, carried: Carried): Carried;
  merge(a: Carried, b: Carried): Carried;
}

/** An emitter that also moves rows of matrices through the target's vector registers. */
export class VectorEmitter extends Emitter {
  override readonly float: FloatMath;

  constructor(
    builder: Builder,
    readonly target: Target,
  ) {
    super(builder);
    this.float = target.hasMaximum ? new FloatMath(this) : new SelectingFloatMath(this);
  }

  /** How many lanes suit rows of this width. */
  lanesFor(width: Index): number {
    return isKnown(width)
      ? Math.min(2 ** Math.ceil(Math.log2(Math.max(width, 1))), this.target.lanes)
      : this.target.lanes;
  }

  /** The chunk at `column`, of which only the first `count` lanes, or all if that is more, are wanted. */
  chunk(column: Index, lanes: number, count: Index = lanes): Chunk {
    const type = lanes === 1 ? f64 : vectorType([lanes], f64);
    if (lanes === 1 || (isKnown(count) && count >= lanes)) return { column, type };
    return {
      column,
      type,
      count,
      mask: this.value(vector.CreateMask, { operands: [this.index.value(count)], result: vectorType([lanes], i1) }),
    };
  }

  /** The part of the matrix from this element on. */
  shifted(matrix: Matrix, row: Index, column: Index): Matrix {
    const { index } = this;
    return {
      ...matrix,
      offset: index.add(matrix.offset, index.mul(row, matrix.rowStride), index.mul(column, matrix.columnStride)),
    };
  }

  element(matrix: Matrix, row: Index, column: Index): Value {
    return this.load(matrix, row, this.chunk(column, 1));
  }

  /** A vector needs a `columnStride` of 1. Its lanes outside the mask are of no account. */
  load(matrix: Matrix, row: Index, { column, type, mask }: Chunk): Value {
    const { buffer: base } = matrix;
    const indices = this.indicesOf(matrix, row, column);
    if (!(type instanceof VectorType)) return this.value(memref.Load, { memref: base, indices });
    if (!mask || matrix.isPadded) return this.value(vector.Load, { base, indices, result: type });
    return this.value(vector.MaskedLoad, {
      base,
      indices,
      mask,
      pass_thru: this.float.constant(0, type),
      result: type,
    });
  }

  store(value: Value, matrix: Matrix, row: Index, { column, type, mask, count }: Chunk): void {
    if (isKnown(count) && !matrix.isPadded && !this.target.hasMasks) {
      this.storeInPieces(value, this.shifted(matrix, row, column), count);
      return;
    }
    const { buffer: base } = matrix;
    const indices = this.indicesOf(matrix, row, column);
    if (!(type instanceof VectorType)) this.create(memref.Store, { value, memref: base, indices });
    else if (mask && !matrix.isPadded) this.create(vector.MaskedStore, { base, indices, mask, valueToStore: value });
    else this.create(vector.Store, { base, indices, valueToStore: value });
  }

  /** Asks for an element's cache line ahead of its use. The element need not exist. */
  prefetch(matrix: Matrix, row: Index, column: Index, { isWrite = false, localityHint = 3 } = {}): void {
    this.create(memref.Prefetch, {
      memref: matrix.buffer,
      indices: this.indicesOf(matrix, row, column),
      isWrite,
      localityHint,
      isDataCache: true,
    });
  }

  /** `a * b + c`, in one instruction where the target has it. */
  multiplyAdd(a: Value, b: Value | number, c: Value | number): Value {
    return this.target.hasFma ? this.float.fma(a, b, c) : this.float.add(this.float.mul(a, b), c);
  }

  shuffle(v1: Value, v2: Value, mask: readonly number[]): Value {
    return this.value(vector.Shuffle, { v1, v2, mask, result: vectorType([mask.length], f64) });
  }

  /** Combines the lanes by halves, so always in the same order. */
  reduceLanes(value: Value, combine: (a: Value, b: Value) => Value): Value {
    if (!(value.type instanceof VectorType)) return value;
    const half = value.type.shape[0] / 2;
    if (half === 1) return combine(vector.extract(this.builder, value, [0]), vector.extract(this.builder, value, [1]));
    return this.reduceLanes(combine(this.lanesOf(value, 0, half), this.lanesOf(value, half, half)), combine);
  }

  /** Goes along a row chunk by chunk, and gives the values that were carried to its end. */
  sweep(width: Index, { unroll, initial, step, merge }: Sweep): Carried {
    const { index } = this;
    const lanes = this.lanesFor(width);
    let carried = initial(this.chunk(0, lanes).type);
    let done: Index = 0;
    const advance = (ways: number): void => {
      const [to, count] = [index.roundDown(width, ways * lanes), carried.length];
      const split = (all: Carried): Carried[] =>
        Array.from({ length: ways }, (_, way) => all.slice(way * count, (way + 1) * count));
      const start = Array.from({ length: ways }, () => carried).flat();
      const trip = (column: Index, all: Carried): Carried =>
        split(all).flatMap((own, way) => step(this.chunk(index.add(column, way * lanes), lanes), own));
      carried = split(this.fold({ from: done, to, step: ways * lanes }, start, trip)).reduce((a, b) => merge(a, b));
      done = to;
    };
    const ways = isKnown(width) && width < 2 * unroll * lanes ? 1 : unroll;
    advance(ways);
    if (isKnown(width) && ways > 1) advance(1);
    return this.fold({ from: done, to: width, step: lanes }, carried, (column, own) =>
      step(this.chunk(column, lanes, index.sub(width, column)), own),
    );
  }

  forEachChunk(width: Index, body: (chunk: Chunk) => void): void {
    const step = (chunk: Chunk): Carried => {
      body(chunk);
      return [];
    };
    this.sweep(width, { unroll: 1, initial: () => [], step, merge: () => [] });
  }

  private storeInPieces(value: Value, start: Matrix, count: number): void {
    for (let first = 0, lanes = this.target.lanes; lanes >= 1; lanes /= 2) {
      if (first + lanes > count) continue;
      const piece = lanes === 1 ? vector.extract(this.builder, value, [first]) : this.lanesOf(value, first, lanes);
      this.store(piece, { ...start, columnStride: 1 }, 0, this.chunk(first, lanes));
      first += lanes;
    }
  }

  private lanesOf(value: Value, first: number, count: number): Value {
    return this.shuffle(
      value,
      value,
      Array.from({ length: count }, (_, lane) => first + lane),
    );
  }

  private indicesOf(matrix: Matrix, row: Index, column: Index): Value[] {
    return [this.index.value(this.shifted(matrix, row, column).offset)];
  }
}
