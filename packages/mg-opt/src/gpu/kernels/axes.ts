import type { Emitter } from "../../emit/emitter.ts";
import type { Index } from "../../emit/index-math.ts";
import { mergeAxes, type Placement } from "../../kernels/operands.ts";

/** Some neighbouring axes of a kernel's tensors, with those that every operand steps through as one merged. */
export class Axes {
  /** Of the merged axes. */
  readonly sizes: readonly Index[];
  readonly count: Index;
  /** For each merged axis, the one of its axes that takes the whole index. The others stay at 0. */
  readonly carriers: readonly number[];
  private readonly rank: number;

  /** `sizes` are those of the axes that start at `first`. */
  constructor(host: Emitter, sizes: readonly Index[], placements: readonly Placement[], first = 0) {
    const stepped = placements
      .filter(({ strides }) => strides.length > 0)
      .map((placement) => ({ ...placement, strides: placement.strides.slice(first) }));
    const runs = mergeAxes(host, sizes, stepped);
    this.sizes = runs.map((run) => host.index.mul(...run.map((axis) => sizes[axis])));
    this.count = host.index.mul(...this.sizes);
    this.carriers = runs.map((run) => run[run.length - 1]);
    this.rank = sizes.length;
  }

  /** An index for each axis, from one for each merged axis. */
  spread(merged: readonly Index[]): Index[] {
    return Array.from({ length: this.rank }, (_, axis) => merged[this.carriers.indexOf(axis)] ?? 0);
  }

  at(e: Emitter, flat: Index): Index[] {
    return this.spread(e.index.unflatten(flat, this.sizes));
  }
}

/** A tensor as lines that run along one of its axes. */
export class Lines {
  readonly length: Index;
  readonly count: Index;
  readonly inner: Axes;
  private readonly outer: Axes;

  constructor(host: Emitter, sizes: readonly Index[], axis: number, placements: readonly Placement[]) {
    this.outer = new Axes(host, sizes.slice(0, axis), placements);
    this.inner = new Axes(host, sizes.slice(axis + 1), placements, axis + 1);
    this.length = sizes[axis];
    this.count = host.index.mul(this.outer.count, this.inner.count);
  }

  /** The indices of a line's first element. */
  at(e: Emitter, line: Index): Index[] {
    const [outer, inner] = e.index.unflatten(line, [this.outer.count, this.inner.count]);
    return [...this.outer.at(e, outer), 0, ...this.inner.at(e, inner)];
  }
}
