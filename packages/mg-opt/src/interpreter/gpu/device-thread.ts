// One thread of a kernel, and the two ways in which it waits for others.
import { type Diagnostic, fail, note, type Operation } from "@mountain-goat/ir-core";
import type { gpu } from "@mountain-goat/ir-core/dialects";
import { truth } from "../integers.ts";
import type { Machine } from "../machine.ts";
import { Thread } from "../thread.ts";
import type { Datum } from "../values.ts";

export const WARP = 32;

/** Along x, y and z. */
export type Triple = readonly number[];

/** The place of the thread or block that has this number, counting along x first. */
export const coordinates = (number: number, [x, y]: Triple): Triple => [
  number % x,
  Math.floor(number / x) % y,
  Math.floor(number / (x * y)),
];

export const spell = (triple: Triple): string => `(${triple.join(", ")})`;

/** What the threads of a block have in common. */
export interface Grid {
  readonly gridSize: Triple;
  readonly blockSize: Triple;
  blockId: Triple;
}

const SOURCE_LANE: Readonly<Record<gpu.ShuffleMode, (lane: number, offset: number) => number>> = {
  xor: (lane, offset) => lane ^ offset,
  up: (lane, offset) => lane - offset,
  down: (lane, offset) => lane + offset,
  idx: (_, offset) => offset,
};

export class DeviceThread extends Thread {
  readonly id: Triple;
  /** A barrier or a shuffle. Undefined while it runs, and once it has returned. */
  waitsAt: Operation | undefined = undefined;
  /** The operands of the shuffle at which it waits, if it does, and then the results. */
  mode: gpu.ShuffleMode | undefined = undefined;
  offered: Datum = undefined;
  offset = 0;
  width = 0;
  received: Datum = undefined;
  isValid = 0;

  constructor(
    machine: Machine,
    readonly grid: Grid,
    /** Within its block. */
    readonly number: number,
  ) {
    super(machine);
    this.id = coordinates(number, grid.blockSize);
  }

  get name(): string {
    return `thread ${spell(this.id)} of block ${spell(this.grid.blockId)}`;
  }
}

/** Reports that `absent` will never come to where `waiting` is. */
export function failToMeet(waiting: DeviceThread, absent: DeviceThread | undefined, launch: Diagnostic): never {
  const what = waiting.mode ? "shuffle" : "barrier";
  const reason = !absent
    ? "its warp has too few threads"
    : `thread ${spell(absent.id)} ${absent.waitsAt ? "waits elsewhere" : "has returned"}`;
  return fail(
    waiting.waitsAt?.location,
    `not all threads reach this ${what}: ${waiting.name} does, but ${reason}`,
    ...(absent?.waitsAt ? [note(absent.waitsAt.location, "it waits here")] : []),
    launch,
  );
}

/** Carries out the shuffle at which `first` waits, and gives the threads that can go on. */
export function shuffle(warp: readonly DeviceThread[], first: DeviceThread, launch: Diagnostic): DeviceThread[] {
  const { waitsAt, width } = first;
  const sourceLane = SOURCE_LANE[first.mode as gpu.ShuffleMode];
  for (let lane = 0; lane < width; lane++) if (warp[lane]?.waitsAt !== waitsAt) failToMeet(first, warp[lane], launch);
  const present = warp.filter((thread) => thread.waitsAt === waitsAt);
  for (const thread of present) {
    if (thread.width !== width) {
      const widths = `${width} in ${first.name}, but ${thread.width} in thread ${spell(thread.id)}`;
      fail(waitsAt?.location, `the width of this shuffle is ${widths}`, launch);
    }
    const lane = thread.number % WARP;
    // As in PTX: only the offset's low bits count, and a thread that has no source keeps its own value.
    const source = sourceLane(lane, thread.offset & (WARP - 1));
    const isValid = lane < width && source >= 0 && source < width;
    thread.received = warp[isValid ? source : lane].offered;
    thread.isValid = truth(isValid);
  }
  return present;
}
