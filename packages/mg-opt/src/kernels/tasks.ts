// How work is cut up for threads. The cuts depend on sizes alone, so the number of threads never changes a result.
import { index as indexType } from "@mountain-goat/ir-core";
import { scf } from "@mountain-goat/ir-core/dialects";
import type { Emitter } from "../emit/emitter.ts";
import { type Index, isKnown } from "../emit/index-math.ts";
import { Scratch } from "./scratch.ts";

/** Work is counted in simple operations on one element. This much, some microseconds, is worth handing to a thread. */
const GRAIN = 131_072;

/** The work of moving one element to or from a nearby cache. */
export const ACCESS_WORK = 4;

export const grainsIn = ({ index }: Emitter, work: Index): Index => index.max(index.div(work, GRAIN), 1);

/** How many of `count` items make a grain or more, when all are shared out evenly. */
export function itemsPerGrain(e: Emitter, count: Index, workEach: Index): Index {
  return e.index.max(e.index.ceilDiv(count, grainsIn(e, e.index.mul(count, workEach))), 1);
}

/** Runs `body` for each point of a grid, on several threads if there is work enough. Each has its own scratch. */
export function forEachTask(
  e: Emitter,
  grid: readonly Index[],
  workEach: Index,
  body: (point: readonly Index[], scratch: Scratch) => void,
): void {
  const { index } = e;
  const count = index.mul(...grid);
  const share = itemsPerGrain(e, count, workEach);
  const runShare = (number: Index): void => {
    const first = index.mul(number, share);
    Scratch.during(e, (scratch) =>
      e.loop({ to: index.pieceSize(count, first, share) }, (task) =>
        body(pointOf(e, grid, index.add(first, task)), scratch),
      ),
    );
  };
  const shares = index.ceilDiv(count, share);
  if (isKnown(shares) && shares <= 1) {
    e.loop({ to: shares }, runShare);
    return;
  }
  const { region } = e.create(scf.Parallel, {
    lowerBound: [index.value(0)],
    upperBound: [index.value(shares)],
    step: [index.value(1)],
  });
  const block = region.addBlock([indexType]);
  e.inside(e.builder.at(block), () => {
    runShare(block.arguments[0]);
    e.create(scf.Reduce, { reductions: 0 });
  });
}

/** The point of a grid that has this place in row-major order. */
export function pointOf({ index }: Emitter, grid: readonly Index[], place: Index): Index[] {
  let rest = place;
  const point = grid.map((): Index => 0);
  const outermost = grid.findIndex((size) => size !== 1);
  for (let axis = grid.length - 1; axis >= outermost && outermost >= 0; axis--) {
    point[axis] = axis === outermost ? rest : index.rem(rest, grid[axis]);
    rest = index.div(rest, grid[axis]);
  }
  return point;
}
