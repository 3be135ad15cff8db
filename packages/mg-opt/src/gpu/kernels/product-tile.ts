// One block's tile of a product. Slabs of both sides pass through shared memory, and the sums stay in registers.
import type { Value } from "@mountain-goat/ir-core";
import type { Index } from "../../emit/index-math.ts";
import { times } from "./blocks.ts";
import type { DeviceEmitter, Guard } from "./device-emitter.ts";

/** How a tile is shared out along one axis. A thread's lines lie `threads` apart, so that neighbours touch neighbours. */
export interface Split {
  readonly threads: number;
  readonly lines: number;
}

export interface Tiling {
  readonly down: Split;
  readonly across: Split;
  /** Of one slab. */
  readonly depth: number;
}

export const extentOf = ({ threads, lines }: Split): number => threads * lines;
export const threadsOf = ({ down, across }: Tiling): number => down.threads * across.threads;

/** A side of the product, as this tile sees it. Its lines are the left side's rows, or the right side's columns. */
export interface Side {
  /** Whether memory runs along a line, and not from one to the next. */
  readonly runsAlongDepth: boolean;
  /** 0 where the guard fails or there is no such line. */
  element(line: Index, depth: Index, guard: Guard): Value;
}

/** The part of the sum that a block takes. */
export interface Span {
  readonly from: Index;
  readonly to: Index;
}

/** Two slabs of a side: one is read while the next is written, so a step needs only one barrier. */
class Slabs {
  private readonly cells: Value;
  /** Odd, so that threads which store along a line meet in no bank. */
  private readonly stride: number;
  /** What this thread carries in. */
  private readonly loads: readonly { line: Index; depth: Index }[];

  constructor(
    private readonly d: DeviceEmitter,
    private readonly side: Side,
    private readonly split: Split,
    private readonly tiling: Tiling,
  ) {
    const { index } = d;
    const [extent, threads] = [extentOf(split), threadsOf(tiling)];
    this.stride = extent + 1;
    this.cells = d.shared(2 * tiling.depth * this.stride);
    const run = side.runsAlongDepth ? tiling.depth : extent;
    this.loads = times((extent * tiling.depth) / threads, (turn) => {
      const [outer, inner] = [index.add(index.div(d.thread, run), (turn * threads) / run), index.rem(d.thread, run)];
      return side.runsAlongDepth ? { line: outer, depth: inner } : { line: inner, depth: outer };
    });
  }

  fetch(start: Index, end: Index): Value[] {
    const { index } = this.d;
    return this.loads.map(({ line, depth }) =>
      this.side.element(line, index.add(start, depth), index.less(index.add(start, depth), end)),
    );
  }

  put(slab: Index, fetched: readonly Value[]): void {
    for (const [i, { line, depth }] of this.loads.entries())
      this.d.store(fetched[i], this.cells, this.cellOf(slab, depth, line));
  }

  /** The elements of a thread's lines at one depth. */
  read(slab: Index, depth: number, first: Index): Value[] {
    const { d, split } = this;
    const start = this.cellOf(slab, 0, first);
    return times(split.lines, (line) =>
      d.load(this.cells, d.index.add(start, depth * this.stride + line * split.threads)),
    );
  }

  private cellOf(slab: Index, depth: Index, line: Index): Index {
    const { index } = this.d;
    return index.add(index.mul(index.add(index.mul(slab, this.tiling.depth), depth), this.stride), line);
  }
}

/** One element of the tile. */
export interface Cell {
  readonly row: Index;
  readonly column: Index;
  readonly sum: Value;
}

/** Gives this thread's cells, row by row. */
export function multiplyTile(
  d: DeviceEmitter,
  tiling: Tiling,
  [lhs, rhs]: readonly Side[],
  { from, to }: Span,
): Cell[][] {
  const { index, float } = d;
  const { down, across, depth } = tiling;
  const sides = [new Slabs(d, lhs, down, tiling), new Slabs(d, rhs, across, tiling)];
  const [row, column] = [index.div(d.thread, across.threads), index.rem(d.thread, across.threads)];
  const fetch = (start: Index): Value[][] => sides.map((side) => side.fetch(start, to));
  const put = (slab: Index, fetched: readonly Value[][]): void => {
    for (const [i, side] of sides.entries()) side.put(slab, fetched[i]);
    d.barrier();
  };

  put(0, fetch(from));
  const zeros = times(down.lines * across.lines, () => float.constant(0));
  const steps = index.ceilDiv(index.sub(to, from), depth);
  const sums = d.fold({ to: steps }, zeros, (step, carried) => {
    const [slab, following] = [index.rem(step, 2), index.add(step, 1)];
    // The next slabs are on their way from memory while these are multiplied.
    const next = steps === 1 ? undefined : fetch(index.add(from, index.mul(following, depth)));
    let totals = carried;
    for (let k = 0; k < depth; k++) {
      const [left, right] = [sides[0].read(slab, k, row), sides[1].read(slab, k, column)];
      totals = totals.map((total, i) => float.fma(left[Math.floor(i / across.lines)], right[i % across.lines], total));
    }
    if (next) put(index.rem(following, 2), next);
    return totals;
  });
  return times(down.lines, (i) =>
    times(across.lines, (j) => ({
      row: index.add(row, i * down.threads),
      column: index.add(column, j * across.threads),
      sum: sums[i * across.lines + j],
    })),
  );
}
