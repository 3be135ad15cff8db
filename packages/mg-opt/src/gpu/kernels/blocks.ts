// How work is cut into blocks. It follows from sizes alone, so results are the same on every GPU.
import type { Emitter } from "../../emit/emitter.ts";
import { type Index, isKnown } from "../../emit/index-math.ts";
import { type DeviceEmitter, type Guard, WARP } from "./device-emitter.ts";
import type { Launch } from "./device-module.ts";

/** With no more than this in a block, a thread may have all the registers that it can name. */
export const BLOCK = 256;
/** How many elements a thread loads before it uses any. Memory is busy only with several loads in flight for each. */
export const UNROLL = 4;
/** About as many blocks as a large GPU runs at once. */
export const FULL_GRID = 1024;

export const times = <T>(count: number, make: (i: number) => T): T[] =>
  Array.from({ length: count }, (_, i) => make(i));

/** Blocks for so many threads: a single warp if that is enough. */
export function launchOf({ index }: Emitter, count: Index): Launch {
  return { grid: [index.ceilDiv(count, BLOCK)], threads: index.min(index.roundUp(count, WARP), BLOCK) };
}

/** The thread's place among all those of `launchOf`. */
export const placeInGrid = (d: DeviceEmitter, [block]: readonly Index[]): Index =>
  d.index.add(d.index.mul(block, BLOCK), d.thread);

/** Whether a place is below `size`, when the places come in whole pieces of `piece`. */
export const isInside = (d: DeviceEmitter, place: Index, size: Index, piece: Index): Guard =>
  (isKnown(size) && isKnown(piece) && size % piece === 0) || d.index.less(place, size);

/** Into how many parts to cut each of `jobs`, for `wanted` in all: at least 1, and otherwise at most `most`. */
export const partsFor = ({ index }: Emitter, jobs: Index, wanted: number, most: Index): Index =>
  index.max(index.min(index.ceilDiv(wanted, index.max(jobs, 1)), most), 1);

/** Writes the way that the sizes call for, or both if they are known only at run time. */
export function either(host: Emitter, condition: Guard, ifTrue: () => void, ifFalse: () => void): void {
  const branch = (write: () => void) => (): [] => {
    write();
    return [];
  };
  host.choose(condition, [], branch(ifTrue), branch(ifFalse));
}
