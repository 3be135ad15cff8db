// Running sums. Lines that are too few to fill the GPU are cut into parts, whose totals are summed first.
import type { Operation, Value } from "@mountain-goat/ir-core";
import { mg } from "@mountain-goat/ir-core/dialects";
import { type Index, isKnown } from "../../emit/index-math.ts";
import { Lines } from "./axes.ts";
import { BLOCK, either, FULL_GRID, launchOf, partsFor, placeInGrid, times, UNROLL } from "./blocks.ts";
import { type DeviceEmitter, type Guard, WARP } from "./device-emitter.ts";
import { Elements } from "./elements.ts";
import type { Kernel } from "./kernel.ts";

/** One warp sums the totals of a line's parts. */
const MOST_PARTS = 4096;
const LEAST_TRIPS = 8;
/** Adding it changes no number, not even -0. */
const NOTHING = -0;

interface Scan {
  readonly lines: Index;
  readonly length: Index;
  readonly parts: Index;
  /** How many threads go along a part together: a power of two, and at most a warp. */
  readonly lanes: number;
}

/** What a thread does with its part of a line. */
interface Part {
  /** The sum of all that comes before. */
  readonly before?: Value;
  read(step: Index, guard: Guard): Value;
  write?(step: Index, guard: Guard, sum: Value): void;
  finish?(total: Value, guard: Guard): void;
}

/** The sum up to and with this lane's element, and that of all the lanes. */
function sumLanes(d: DeviceEmitter, lanes: number, element: Value): { sum: Value; total: Value } {
  let [sum, total] = [element, element];
  for (let mask = 1; mask < lanes; mask *= 2) {
    const other = d.exchange(total, mask);
    sum = d.float.select(d.index.less(0, d.masked(d.thread, mask)) as Value, d.float.add(other, sum), sum);
    total = d.float.add(total, other);
  }
  return { sum, total };
}

function scan(
  kernel: Kernel,
  { lines, length, parts, lanes }: Scan,
  partAt: (d: DeviceEmitter, line: Index, part: Index, guard: Guard) => Part,
): void {
  const { host } = kernel;
  const unroll = isKnown(length) && length <= lanes ? 1 : UNROLL;
  const span = host.index.roundUp(host.index.ceilDiv(length, parts), lanes * unroll);
  const count = host.index.mul(parts, lines, lanes);
  kernel.launch(launchOf(host, count), (d, block) => {
    const { index, float } = d;
    const place = placeInGrid(d, block);
    const [which, line, lane] = index.unflatten(place, [parts, lines, lanes]);
    const works = index.less(place, count);
    const part = partAt(d, line, which, works);
    // Every thread makes the same trips, since a whole warp must come to each exchange.
    const [total] = d.fold(
      { to: span, step: lanes * unroll },
      [part.before ?? float.constant(NOTHING)],
      (start, [before]) => {
        const steps = times(unroll, (slot) => {
          const step = index.add(index.mul(which, span), start, lane, slot * lanes);
          const guard = d.all(works, index.less(step, length));
          const element = part.read(step, guard);
          return { step, guard, element };
        });
        const after = steps.reduce((carried, { step, guard, element }) => {
          const sums = sumLanes(d, lanes, typeof guard === "boolean" ? element : float.select(guard, element, NOTHING));
          part.write?.(step, guard, float.add(carried, sums.sum));
          return float.add(carried, sums.total);
        }, before);
        return [after];
      },
    );
    part.finish?.(total, d.all(works, index.less(lane, 1)));
  });
}

export function writeCumsum(kernel: Kernel, op: Operation): void {
  const { host } = kernel;
  const { input, result, axis, reverse } = mg.Cumsum.view(op);
  const lines = new Lines(host, kernel.sizes.of(input), axis, kernel.accessed);
  const { length, count } = lines;
  const lanes = lines.inner.count !== 1 ? 1 : isKnown(length) ? (host.index.powerOfTwo(length, WARP) as number) : WARP;
  const mostParts = host.index.min(host.index.ceilDiv(length, lanes * UNROLL * LEAST_TRIPS), MOST_PARTS);
  const parts = partsFor(host, host.index.mul(count, lanes), FULL_GRID * BLOCK, mostParts);
  const lineAt = (d: DeviceEmitter, line: Index): Part => {
    const start = lines.at(d, line);
    const at = (step: Index, guard: Guard): Elements =>
      new Elements(d, kernel, start.with(axis, reverse ? d.index.sub(d.index.sub(length, 1), step) : step), guard);
    return {
      read: (step, guard) => at(step, guard).of(input),
      write: (step, guard, sum) => at(step, guard).set(result, sum).store(),
    };
  };
  const whole = { lines: count, length, parts, lanes };
  const inParts = (): void =>
    kernel.withScratch(host.index.mul(count, parts), (totals) => {
      const cellOf = ({ index }: DeviceEmitter, line: Index, part: Index): Index =>
        index.add(index.mul(line, parts), part);
      scan(kernel, whole, (d, line, part) => ({
        read: lineAt(d, line).read,
        finish: (total, guard) => d.store(total, totals, cellOf(d, line, part), guard),
      }));
      scan(kernel, { lines: count, length: parts, parts: 1, lanes: WARP }, (d, line) => ({
        read: (part, guard) => d.load(totals, cellOf(d, line, part), guard),
        write: (part, guard, sum) => d.store(sum, totals, cellOf(d, line, part), guard),
      }));
      scan(kernel, whole, (d, line, part, guard) => ({
        ...lineAt(d, line),
        before: d.load(totals, cellOf(d, line, d.index.sub(part, 1)), d.all(guard, d.index.less(0, part)), NOTHING),
      }));
    });
  either(host, host.index.less(1, parts), inParts, () => scan(kernel, { ...whole, parts: 1 }, lineAt));
}
