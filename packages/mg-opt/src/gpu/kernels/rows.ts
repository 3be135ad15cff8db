// Kernels that reduce along rows. A row that fits stays in the registers of a few threads from one reduction to the
// next. A longer one is shared among blocks, which meet only between launches.
import type { Value } from "@mountain-goat/ir-core";
import { mg } from "@mountain-goat/ir-core/dialects";
import { type Index, isKnown } from "../../emit/index-math.ts";
import { groupBy } from "../../group-by.ts";
import { tensorOperands } from "../../tensors/tensor-code.ts";
import { Axes } from "./axes.ts";
import { BLOCK, either, FULL_GRID, isInside, launchOf, partsFor, placeInGrid, times, UNROLL } from "./blocks.ts";
import { type DeviceEmitter, WARP } from "./device-emitter.ts";
import { Elements } from "./elements.ts";
import type { Kernel } from "./kernel.ts";
import { finished, Reducer, type Reduction, reductionsOf, type Totals } from "./totals.ts";

/** How many elements of a row a thread holds. Twice as many fit if there are few tensors to hold. */
const [HELD, FEW_INPUTS] = [8, 3];
/** So many threads together read a whole 32-byte sector. */
const SECTOR_LANES = 4;

/** What can be done on one trip along the row. */
interface Pass {
  readonly width: Index;
  readonly reductions: readonly Reduction[];
  readonly stores: readonly Value[];
  /** The tensors whose elements those need. */
  readonly needs: readonly Value[];
}

interface Plan {
  readonly kernel: Kernel;
  readonly rows: Axes;
  readonly passes: readonly Pass[];
  /** The results that have one element in each row. */
  readonly narrowResults: readonly Value[];
  readonly widest: Index;
}

function planRows(kernel: Kernel): Plan {
  const { host, operands } = kernel;
  const levels = new Map<Value, number>();
  const levelOf = (tensor: Value): number => levels.get(tensor) ?? 0;
  for (const op of operands.ops)
    levels.set(op.results[0], Math.max(0, ...tensorOperands(op).map(levelOf)) + Number(mg.Reduce.is(op)));
  const [reductions, results] = [reductionsOf(kernel), [...operands.written.keys()]];
  const wideResults = results.filter((result) => kernel.widthOf(result) !== 1);
  const needed = new Set([...reductions.map(({ input }) => input), ...wideResults]);
  const passes = [...groupBy(needed, levelOf)]
    .sort(([a], [b]) => a - b)
    .flatMap(([, tensors]) => [...groupBy(tensors, (tensor) => kernel.widthOf(tensor))])
    .map(([width, needs]) => ({
      width,
      needs,
      reductions: reductions.filter(({ input }) => needs.includes(input)),
      stores: wideResults.filter((result) => needs.includes(result)),
    }));
  return {
    kernel,
    rows: new Axes(host, kernel.sizes.of(reductions[0].input).slice(0, -1), kernel.accessed),
    passes,
    narrowResults: results.filter((result) => !wideResults.includes(result)),
    widest: passes.map(({ width }) => width).reduce((a, b) => host.index.max(a, b)),
  };
}

const reducerOf = (d: DeviceEmitter, reductions: readonly Reduction[]): Reducer =>
  new Reducer(
    d,
    reductions.map(({ rule }) => rule),
  );

function settle(d: DeviceEmitter, row: Elements, reductions: readonly Reduction[], totals: Totals): void {
  for (const [i, reduction] of reductions.entries()) row.set(reduction.result, finished(d, reduction, totals[i]));
}

/** Does a pass's work at some places of a row, and adds to the thread's totals. */
function visit(d: DeviceEmitter, kernel: Kernel, pass: Pass, places: readonly Elements[], initial: Totals): Totals {
  const reducer = reducerOf(d, pass.reductions);
  // What all rows share is in the cache, and need not take up registers for long.
  const isOwn = (source: Value): boolean =>
    kernel.operands.placements
      .get(source)
      ?.strides.slice(0, -1)
      .some((stride) => stride !== 0) ?? false;
  const own = kernel.sourcesOf(pass.needs).filter(isOwn);
  if (own.length <= FEW_INPUTS) for (const place of places) place.fetch(own);
  return places.reduce((totals, place, slot) => {
    if (slot % UNROLL === 0) for (const next of places.slice(slot, slot + UNROLL)) next.fetch(pass.needs);
    const elements = pass.reductions.map(({ input }) => place.of(input));
    place.store(pass.stores);
    return reducer.combine(totals, elements, place.guard);
  }, initial);
}

/** The places of `count` elements, `step` apart. The threads that have such places together cover `count * step`. */
const placesIn = (
  d: DeviceEmitter,
  kernel: Kernel,
  row: Elements,
  width: Index,
  { first, step, count }: { first: Index; step: Index; count: number },
): Elements[] =>
  times(count, (slot) => {
    const column = d.index.add(first, d.index.mul(slot, step));
    const guard = d.all(row.guard, isInside(d, column, width, d.index.mul(step, count)));
    return new Elements(d, kernel, row.indices.with(-1, column), guard, row);
  });

/** Each row has `lanes` threads, and each of those at `most` so many of its elements. */
function writeHeldRows({ kernel, rows, passes, narrowResults }: Plan, lanes: Index, most: number): void {
  const { host } = kernel;
  const launch = launchOf(host, host.index.mul(rows.count, lanes));
  const countFor = (width: Index): number => (isKnown(width) && isKnown(lanes) ? Math.ceil(width / lanes) : most);
  kernel.launch(launch, (d, block) => {
    const [place, lane] = [d.index.div(placeInGrid(d, block), lanes), d.masked(d.thread, host.index.sub(lanes, 1))];
    const guard = isInside(d, place, rows.count, host.index.div(launch.threads, lanes));
    const row = new Elements(d, kernel, [...rows.at(d, place), 0], guard);
    const held = new Map<Index, Elements[]>();
    for (const pass of passes) {
      const { width, reductions } = pass;
      const places =
        held.get(width) ?? placesIn(d, kernel, row, width, { first: lane, step: lanes, count: countFor(width) });
      held.set(width, places);
      const reducer = reducerOf(d, reductions);
      settle(d, row, reductions, reducer.across(lanes, visit(d, kernel, pass, places, reducer.identities)));
    }
    row.fetch(narrowResults);
    // Such a result may take the place of an operand that all the row's threads read.
    if (lanes !== 1 && narrowResults.some(({ type }) => kernel.inputs.some((input) => input.type === type)))
      d.barrier();
    row.store(narrowResults, d.all(guard, d.index.less(lane, 1)));
  });
}

const TILE = BLOCK * UNROLL;

/** Each block leaves its totals in scratch, and each block of a later launch adds up those of its row. */
function writeSharedRows({ kernel, rows, passes, narrowResults, widest }: Plan): void {
  const { host } = kernel;
  const parts = partsFor(host, rows.count, FULL_GRID, host.index.ceilDiv(widest, TILE));
  const all = passes.flatMap(({ reductions }) => reductions);
  kernel.withScratch(host.index.mul(all.length, rows.count, parts), (partials) => {
    const cellOf = ({ index }: DeviceEmitter, reduction: Reduction, place: Index, part: Index): Index =>
      index.add(index.mul(index.add(index.mul(all.indexOf(reduction), rows.count), place), parts), part);
    const gather = (d: DeviceEmitter, row: Elements, place: Index, threads: Index, sources: readonly Value[]): void => {
      const earlier = all.filter(({ result }) => sources.includes(result));
      if (earlier.length === 0) return;
      const reducer = reducerOf(d, earlier);
      const own = d.fold({ from: d.thread, to: parts, step: threads }, reducer.identities, (part, totals) =>
        reducer.combine(
          totals,
          earlier.map((reduction) => d.load(partials, cellOf(d, reduction, place, part))),
        ),
      );
      settle(d, row, earlier, reducer.across(threads, own));
    };

    for (const pass of passes) {
      kernel.launch({ grid: [rows.count, parts], threads: BLOCK }, (d, [place, part]) => {
        const { index } = d;
        const [row, sources] = [new Elements(d, kernel, [...rows.at(d, place), 0]), kernel.sourcesOf(pass.needs)];
        gather(d, row, place, BLOCK, sources);
        for (const source of sources) if (kernel.isNarrow(source)) row.of(source);
        const reducer = reducerOf(d, pass.reductions);
        const tiles = { from: index.mul(part, TILE), to: pass.width, step: index.mul(parts, TILE) };
        const own = d.fold(tiles, reducer.identities, (start, totals) => {
          const places = { first: index.add(start, d.thread), step: BLOCK, count: UNROLL };
          return visit(d, kernel, pass, placesIn(d, kernel, row, pass.width, places), totals);
        });
        for (const [i, total] of reducer.across(BLOCK, own).entries())
          d.store(total, partials, cellOf(d, pass.reductions[i], place, part), index.less(d.thread, 1));
      });
    }
    if (narrowResults.length === 0) return;
    const threads = host.index.min(host.index.roundUp(parts, WARP), BLOCK);
    kernel.launch({ grid: [rows.count], threads }, (d, [place]) => {
      const row = new Elements(d, kernel, [...rows.at(d, place), 0], d.index.less(d.thread, 1));
      gather(d, row, place, threads, kernel.sourcesOf(narrowResults));
      row.store(narrowResults);
    });
  });
}

export function writeRows(kernel: Kernel): void {
  const { host } = kernel;
  const plan = planRows(kernel);
  const { widest, passes } = plan;
  const isLight = kernel.inputs.filter((input) => !kernel.isNarrow(input)).length <= FEW_INPUTS;
  const writeShort = (): void => {
    const wanted = host.index.max(host.index.ceilDiv(widest, HELD), host.index.min(widest, SECTOR_LANES));
    writeHeldRows(plan, host.index.powerOfTwo(wanted, BLOCK), HELD);
  };
  // For a width that is not known this is one more function to compile, which only saves reading a row twice.
  const holdsMore = isLight && (isKnown(widest) || passes.length > 1);
  const writeLong = (): void =>
    either(
      host,
      !holdsMore || host.index.less(2 * HELD * BLOCK, widest),
      () => writeSharedRows(plan),
      () => writeHeldRows(plan, BLOCK, 2 * HELD),
    );
  either(host, host.index.less(HELD * BLOCK, widest), writeLong, writeShort);
}
