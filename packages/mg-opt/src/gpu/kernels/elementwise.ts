import type { Value } from "@mountain-goat/ir-core";
import { type Index, isKnown } from "../../emit/index-math.ts";
import { groupBy } from "../../group-by.ts";
import type { Placement } from "../../kernels/operands.ts";
import { Axes } from "./axes.ts";
import { BLOCK, either, FULL_GRID, isInside, launchOf, times, UNROLL } from "./blocks.ts";
import { type DeviceEmitter, type Guard, WARP } from "./device-emitter.ts";
import { Elements } from "./elements.ts";
import type { Kernel } from "./kernel.ts";

export interface Place {
  readonly indices: readonly Index[];
  readonly guard: Guard;
}

/** More loads in flight than this would only cost registers. */
const MOST_LOADS = 16;

/** Adds two places digit by digit, which takes no division. */
function advanced(
  { index }: DeviceEmitter,
  place: readonly Index[],
  step: readonly Index[],
  sizes: readonly Index[],
): Index[] {
  const sums = place.map((digit, axis) => index.add(digit, step[axis]));
  for (let axis = sizes.length - 1; axis > 0; axis--) {
    const fits = index.less(sums[axis], sizes[axis]);
    sums[axis] = index.select(fits, sums[axis], index.sub(sums[axis], sizes[axis]));
    sums[axis - 1] = index.add(sums[axis - 1], index.select(fits, 0, 1));
  }
  return sums;
}

/** Gives each thread a few places, a block's width apart, so that neighbouring threads have neighbouring elements. */
export function forEachPlace(kernel: Kernel, axes: Axes, body: (d: DeviceEmitter, places: Place[]) => void): void {
  const { host } = kernel;
  const { count, sizes } = axes;
  const fitting = Math.min(Math.ceil(MOST_LOADS / Math.max(kernel.inputs.length, 1)), UNROLL);
  const unroll = isKnown(count) && count <= FULL_GRID * BLOCK ? 1 : fitting;
  const launch = launchOf(host, host.index.ceilDiv(count, unroll));
  kernel.launch(launch, (d, [block]) => {
    const { index } = d;
    const first = index.add(index.mul(block, BLOCK, unroll), d.thread);
    // A division by a known size is only a multiplication.
    const step = sizes.slice(1).every(isKnown) ? undefined : host.index.unflatten(launch.threads, sizes);
    let merged = index.unflatten(first, sizes);
    const places = times(unroll, (slot) => {
      const flat = index.add(first, index.mul(slot, launch.threads));
      if (slot > 0) merged = step ? advanced(d, merged, step, sizes) : index.unflatten(flat, sizes);
      return { indices: axes.spread(merged), guard: isInside(d, flat, count, host.index.mul(launch.threads, unroll)) };
    });
    body(d, places);
  });
}

function storeAll(elements: readonly Elements[], results: readonly Value[]): void {
  for (const each of elements) each.fetch(results);
  for (const each of elements) each.store(results);
}

/** A column of a tile then lies in as many banks as a row does. */
const TILE_STRIDE = WARP + 1;
/** A block may declare 48 KiB. */
const MOST_TILES = 4;
/** A side shorter than this would leave most of a tile empty. */
const LEAST_TILED_SIDE = 16;

/** The inputs in `turned` are contiguous along the merged axis `across`, and the results along the last. */
function writeTiles(
  kernel: Kernel,
  axes: Axes,
  across: number,
  turned: readonly Value[],
  results: readonly Value[],
): void {
  const { sizes } = axes;
  const last = sizes.length - 1;
  const grid = sizes.map((size, axis) =>
    [across, last].includes(axis) ? kernel.host.index.ceilDiv(size, WARP) : size,
  );
  kernel.launch({ grid, threads: BLOCK }, (d, block) => {
    const { index } = d;
    const [warp, lane] = index.unflatten(d.thread, [BLOCK / WARP, WARP]);
    const lines = times((WARP * WARP) / BLOCK, (slot) => index.add(warp, (slot * BLOCK) / WARP));
    const elementsAt = (row: Index, column: Index): Elements => {
      const [i, j] = [index.add(index.mul(block[across], WARP), row), index.add(index.mul(block[last], WARP), column)];
      const guard = d.all(isInside(d, i, sizes[across], WARP), isInside(d, j, sizes[last], WARP));
      return new Elements(d, kernel, axes.spread(block.with(across, i).with(last, j)), guard);
    };
    const cell = (row: Index, column: Index): Index => index.add(index.mul(row, TILE_STRIDE), column);
    const tiles = turned.map(() => d.shared(WARP * TILE_STRIDE));
    const read = lines.map((line) => elementsAt(lane, line).fetch(turned));
    for (const [t, input] of turned.entries())
      for (const [slot, line] of lines.entries()) d.store(read[slot].of(input), tiles[t], cell(lane, line));
    d.barrier();
    const written = lines.map((line) =>
      turned.reduce(
        (elements, input, t) => elements.set(input, d.load(tiles[t], cell(line, lane))),
        elementsAt(line, lane),
      ),
    );
    storeAll(written, results);
  });
}

/** The results all have one shape. */
function writeResults(kernel: Kernel, results: readonly Value[]): void {
  const { host, operands } = kernel;
  const inputs = kernel.sourcesOf(results).filter((source) => operands.placements.has(source));
  const placementOf = (input: Value): Placement => operands.placements.get(input) as Placement;
  const outputs = results.map((result) => operands.written.get(result) as Placement);
  const axes = new Axes(host, kernel.sizes.of(results[0]), [...inputs.map(placementOf), ...outputs]);
  const writeFlat = (): void =>
    forEachPlace(kernel, axes, (d, places) =>
      storeAll(
        places.map(({ indices, guard }) => new Elements(d, kernel, indices, guard)),
        results,
      ),
    );

  const contiguousAxisOf = (input: Value): number => {
    const strides = axes.carriers.map((axis) => placementOf(input).strides[axis] ?? 0);
    return strides.at(-1) === 0 || strides.at(-1) === 1 ? -1 : strides.indexOf(1);
  };
  const across = inputs.map(contiguousAxisOf).find((axis) => axis >= 0);
  if (across === undefined) {
    writeFlat();
    return;
  }
  const turned = inputs.filter((input) => contiguousAxisOf(input) === across).slice(0, MOST_TILES);
  const side = host.index.min(axes.sizes[across], axes.sizes[axes.sizes.length - 1]);
  either(host, host.index.less(side, LEAST_TILED_SIDE), writeFlat, () =>
    writeTiles(kernel, axes, across, turned, results),
  );
}

/** Results of width 1 come last: one may take the place of an operand that the wider ones stretch. */
export function writeElementwise(kernel: Kernel): void {
  const byWidth = [...groupBy(kernel.operands.written.keys(), (result) => kernel.widthOf(result))];
  for (const [, results] of byWidth.sort(([a], [b]) => Number(a === 1) - Number(b === 1)))
    writeResults(kernel, results);
}
