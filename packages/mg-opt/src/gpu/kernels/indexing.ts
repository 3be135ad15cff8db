// `mg.take` and `mg.add_at`. The host has checked their indices.
import { index as indexType, type Operation, type Value } from "@mountain-goat/ir-core";
import { arith, mg } from "@mountain-goat/ir-core/dialects";
import { reductionRule } from "../../emit/arithmetic.ts";
import type { Index } from "../../emit/index-math.ts";
import type { Placement } from "../../kernels/operands.ts";
import { rankOf } from "../../tensors/tensor-code.ts";
import { Axes } from "./axes.ts";
import { BLOCK, either, FULL_GRID, launchOf, partsFor, placeInGrid, times, UNROLL } from "./blocks.ts";
import { reducePartials } from "./columns.ts";
import type { DeviceEmitter } from "./device-emitter.ts";
import { Elements } from "./elements.ts";
import { forEachPlace } from "./elementwise.ts";
import type { Kernel } from "./kernel.ts";

/** A negative index counts from the end. */
function positionOf(d: DeviceEmitter, pick: Value, size: Index): Index {
  const given = d.value(arith.IndexCast, { in: d.float.toInteger(pick), result: indexType });
  return d.index.select(d.index.less(given, 0), d.index.add(given, size), given);
}

const placementsOf = ({ operands }: Kernel, ...tensors: Value[]): Placement[] =>
  tensors.flatMap((tensor) => operands.placements.get(tensor) ?? []);

export function writeTake(kernel: Kernel, op: Operation): void {
  const { input, indices: picks, result } = mg.Take.view(op);
  const [[entries, ...entry], rank] = [kernel.sizes.of(input), rankOf(picks)];
  const axes = new Axes(kernel.host, kernel.sizes.of(result), [
    ...kernel.operands.written.values(),
    ...placementsOf(kernel, picks).map((each) => ({ ...each, strides: [...each.strides, ...entry.map(() => 0)] })),
    ...placementsOf(kernel, input).map((each) => ({
      ...each,
      strides: [...times(rank, () => 0), ...each.strides.slice(1)],
    })),
  ]);
  forEachPlace(kernel, axes, (d, places) => {
    const picked = places.map(({ indices, guard }) => new Elements(d, kernel, indices, guard).of(picks));
    const taken = places.map(({ indices, guard }, slot) =>
      new Elements(d, kernel, [positionOf(d, picked[slot], entries), ...indices.slice(rank)], guard).of(input),
    );
    for (const [slot, { indices, guard }] of places.entries())
      new Elements(d, kernel, indices, guard).set(result, taken[slot]).store();
  });
}

/** A run of indices is worth a copy of the result to itself if it is this long, and the copy not far longer. */
const [LEAST_RUN, MOST_ENTRIES_PER_PICK] = [256, 4];
const [MOST_RUNS, MOST_SCRATCH] = [4096, 2 ** 23];
/** Every owner reads all the indices of its run, so it should find several that are its own. */
const [LEAST_PICKS_PER_OWNER, MOST_OWNERS] = [8, 2 ** 16];

/**
 * Each element has one owner, a thread that goes through the indices in order and adds the values that are for it.
 * Many indices into few entries are first cut into runs, each added up in a copy of its own.
 */
export function writeAddAt(kernel: Kernel, op: Operation): void {
  const { host } = kernel;
  const { indices: picks, values, result } = mg.AddAt.view(op);
  const [entries, ...entry] = kernel.sizes.of(result);
  const outer = new Axes(host, kernel.sizes.of(picks), placementsOf(kernel, picks, values));
  const inner = new Axes(host, entry, placementsOf(kernel, values), rankOf(picks));
  const [width, size] = [inner.count, host.index.mul(entries, inner.count)];
  const output = (kernel.operands.written.get(result) as Placement).buffer;

  const addRuns = (runs: Index, copies: Value): void => {
    const span = host.index.ceilDiv(outer.count, runs);
    const mostOwners = host.index.min(entries, host.index.ceilDiv(span, LEAST_PICKS_PER_OWNER));
    const owners = host.index.powerOfTwo(
      partsFor(host, host.index.mul(runs, width), (FULL_GRID * BLOCK) / 2, mostOwners),
      MOST_OWNERS,
    );
    const count = host.index.mul(runs, owners, width);
    kernel.launch(launchOf(host, count), (d, block) => {
      const { index } = d;
      const place = placeInGrid(d, block);
      const [run, owner, column] = index.unflatten(place, [runs, owners, width]);
      const [from, within] = [index.mul(run, span), inner.at(d, column)];
      const to = index.select(index.less(place, count), index.min(index.add(from, span), outer.count), 0);
      d.loop({ from, to, step: UNROLL }, (start) => {
        const steps = times(UNROLL, (slot) => {
          const [at, guard] = [
            outer.at(d, index.add(start, slot)),
            slot === 0 || index.less(index.add(start, slot), to),
          ];
          return { at, guard, pick: new Elements(d, kernel, at, guard).of(picks) };
        });
        for (const { at, guard, pick } of steps) {
          const position = positionOf(d, pick, entries);
          const [lhs, rhs] = [d.masked(position, host.index.sub(owners, 1)), owner].map((each) => index.value(each));
          d.when(d.all(guard, d.value(arith.CmpI, { predicate: "eq", lhs, rhs })), () => {
            const cell = index.add(index.mul(run, size), index.mul(position, width), column);
            const value = new Elements(d, kernel, [...at, ...within]).of(values);
            d.store(d.float.add(d.load(copies, cell), value), copies, cell);
          });
        }
      });
    });
  };

  const runs = [
    host.index.div(outer.count, LEAST_RUN),
    host.index.div(host.index.mul(outer.count, MOST_ENTRIES_PER_PICK), host.index.max(entries, 1)),
    host.index.div(MOST_SCRATCH, host.index.max(size, 1)),
  ].reduce((a, b) => host.index.min(a, b), MOST_RUNS);
  const inRuns = (): void => {
    const count = host.index.mul(runs, size);
    // Starting from -0 leaves an element that nothing is added to as it is.
    const sum = { ...reductionRule("sum"), identity: -0 };
    kernel.withScratch(count, (partials) => {
      forEachPlace(kernel, new Axes(host, [count], []), (d, places) => {
        for (const { indices, guard } of places) d.store(d.float.constant(sum.identity), partials, indices[0], guard);
      });
      addRuns(runs, partials);
      reducePartials(kernel, { partials, parts: runs, columns: size }, [sum], (d, cell, [total]) =>
        d.store(d.float.add(d.load(output, cell), total), output, cell),
      );
    });
  };
  either(host, host.index.less(1, runs), inRuns, () => addRuns(1, output));
}
