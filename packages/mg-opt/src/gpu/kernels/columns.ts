// Reductions along any axis but the last. Neighbouring threads take neighbouring columns.
import type { Operation, Value } from "@mountain-goat/ir-core";
import { mg } from "@mountain-goat/ir-core/dialects";
import type { ReductionRule } from "../../emit/arithmetic.ts";
import type { Emitter } from "../../emit/emitter.ts";
import { type Index, isKnown } from "../../emit/index-math.ts";
import { Lines } from "./axes.ts";
import { BLOCK, either, FULL_GRID, isInside, partsFor, times, UNROLL } from "./blocks.ts";
import { type DeviceEmitter, type Guard, WARP } from "./device-emitter.ts";
import { Elements } from "./elements.ts";
import type { Kernel } from "./kernel.ts";
import { finished, Reducer, reductionsOf, type Totals } from "./totals.ts";

/** A part is worth a block of its own if each thread then makes this many trips. */
const LEAST_TRIPS = 4;

interface Extent {
  readonly columns: Index;
  /** How many of them lie side by side in memory. */
  readonly adjacent: Index;
  readonly length: Index;
}

/** A block is `down` threads for each of `wide` columns. */
function blockShape({ index }: Emitter, { columns, adjacent, length }: Extent): { down: Index; wide: Index } {
  const room = index.div(BLOCK, index.powerOfTwo(adjacent, WARP));
  const down = index.min(index.powerOfTwo(index.ceilDiv(length, UNROLL), BLOCK), room);
  const wanted = index.max(index.powerOfTwo(columns, BLOCK), index.div(WARP, down));
  return { down, wide: index.min(index.div(BLOCK, down), wanted) };
}

interface Step {
  readonly row: Index;
  readonly guard: Guard;
}

/** What one thread does with its column. */
interface Column {
  /** For each step, an element for each reduction. */
  read(steps: readonly Step[]): Totals[];
  /** Called in one of the column's threads, with the totals of the block's part. */
  write(totals: Totals, part: Index): void;
}

function reduceParts(
  kernel: Kernel,
  extent: Extent,
  parts: Index,
  rules: readonly ReductionRule[],
  columnAt: (d: DeviceEmitter, column: Index) => Column,
): void {
  const { host } = kernel;
  const { columns, length } = extent;
  const { down, wide } = blockShape(host, extent);
  const unroll = isKnown(length) && isKnown(down) ? Math.min(Math.ceil(length / down), UNROLL) || 1 : UNROLL;
  const [threads, tile] = [host.index.mul(down, wide), host.index.mul(down, unroll)];
  kernel.launch({ grid: [parts, host.index.ceilDiv(columns, wide)], threads }, (d, [part, strip]) => {
    const { index } = d;
    const [depth, lane] = index.unflatten(d.thread, [down, wide]);
    const place = index.add(index.mul(strip, wide), lane);
    const [column, isColumn, reducer] = [columnAt(d, place), isInside(d, place, columns, wide), new Reducer(d, rules)];
    const tiles = { from: index.mul(part, tile), to: length, step: index.mul(parts, tile) };
    const own = d.fold(tiles, reducer.identities, (start, carried) => {
      const steps = times(unroll, (slot) => {
        const row = index.add(start, depth, index.mul(slot, down));
        return { row, guard: d.all(isColumn, isInside(d, row, length, tile)) };
      });
      return column
        .read(steps)
        .reduce((totals, each, slot) => reducer.combine(totals, each, steps[slot].guard), carried);
    });
    const writes = d.all(isColumn, index.less(depth, 1));
    const cells = down === 1 ? undefined : d.shared(BLOCK);
    const totals = own.map((total, i) => {
      if (!cells) return total;
      if (i > 0) d.barrier();
      d.store(total, cells, d.thread);
      d.barrier();
      const below = { from: index.add(lane, wide), to: index.select(writes, threads, 0), step: wide };
      return d.fold(below, [total], (cell, [sum]) => [rules[i].combine(d.float, sum, d.load(cells, cell))])[0];
    });
    d.when(writes, () => column.write(totals, part));
  });
}

/** Reduces, for each rule in turn, a dense matrix of `parts` rows in `partials`. */
export function reducePartials(
  kernel: Kernel,
  { partials, parts, columns }: { partials: Value; parts: Index; columns: Index },
  rules: readonly ReductionRule[],
  write: (d: DeviceEmitter, column: Index, totals: Totals) => void,
): void {
  reduceParts(kernel, { columns, adjacent: columns, length: parts }, 1, rules, (d, column) => ({
    read: (steps) =>
      steps.map(({ row, guard }) =>
        rules.map((_, i) => d.load(partials, cellOf(d, i, parts, row, columns, column), guard)),
      ),
    write: (totals) => write(d, column, totals),
  }));
}

const cellOf = ({ index }: Emitter, matrix: number, parts: Index, part: Index, columns: Index, column: Index): Index =>
  index.add(index.mul(index.add(index.mul(matrix, parts), part), columns), column);

export function writeColumns(kernel: Kernel, op: Operation): void {
  const { host } = kernel;
  const { input, axis } = mg.Reduce.view(op);
  const lines = new Lines(host, kernel.sizes.of(input), axis, kernel.accessed);
  const extent = { columns: lines.count, adjacent: lines.inner.count, length: lines.length };
  const reductions = reductionsOf(kernel);
  const [rules, inputs, results] = [
    reductions.map(({ rule }) => rule),
    reductions.map((reduction) => reduction.input),
    reductions.map(({ result }) => result),
  ];
  const written = [...kernel.operands.written.keys()];
  const stores = written.filter((tensor) => !results.includes(tensor));

  const reader = (d: DeviceEmitter, column: Index): Column["read"] => {
    const start = lines.at(d, column);
    return (steps) =>
      steps
        .map(({ row, guard }) => new Elements(d, kernel, start.with(axis, row), guard).fetch([...inputs, ...stores]))
        .map((place) => {
          const elements = inputs.map((tensor) => place.of(tensor));
          place.store(stores);
          return elements;
        });
  };
  const finish = (d: DeviceEmitter, column: Index, totals: Totals): void => {
    const place = new Elements(d, kernel, lines.at(d, column));
    for (const [i, reduction] of reductions.entries()) place.set(reduction.result, finished(d, reduction, totals[i]));
    place.store(written.filter((tensor) => results.includes(tensor)));
  };

  const { down, wide } = blockShape(host, extent);
  const mostParts = host.index.ceilDiv(lines.length, host.index.mul(down, UNROLL, LEAST_TRIPS));
  const parts = partsFor(host, host.index.ceilDiv(lines.count, wide), FULL_GRID, mostParts);
  const inOnePhase = (): void =>
    reduceParts(kernel, extent, 1, rules, (d, column) => ({
      read: reader(d, column),
      write: (totals) => finish(d, column, totals),
    }));
  const inTwoPhases = (): void =>
    kernel.withScratch(host.index.mul(rules.length, parts, lines.count), (partials) => {
      reduceParts(kernel, extent, parts, rules, (d, column) => ({
        read: reader(d, column),
        write(totals, part) {
          for (const [i, total] of totals.entries())
            d.store(total, partials, cellOf(d, i, parts, part, lines.count, column));
        },
      }));
      reducePartials(kernel, { partials, parts, columns: lines.count }, rules, finish);
    });
  either(host, host.index.less(1, parts), inTwoPhases, inOnePhase);
}
