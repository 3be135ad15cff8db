// Finds races from who has touched what, so the order in which the interpreter happens to run threads hides none.
import { note, type Operation } from "@mountain-goat/ir-core";
import type { Access, Allocation } from "../memory.ts";
import { Fault } from "../values.ts";

export const MOST_THREADS = 1024;

/** A cell remembers its last write, and two reads: enough that one is by another thread, if any was. */
const [WRITE, READ, OTHER_READ, RECORDS] = [0, 1, 2, 3];
const WIDEST_CELL = 8;

/** The accesses to one block of memory, which is cut into cells that no access has split. */
class History {
  cellSize = WIDEST_CELL;
  stamps: Float64Array;
  ops: Uint32Array;

  constructor(size: number) {
    this.stamps = new Float64Array(Math.ceil(size / WIDEST_CELL) * RECORDS);
    this.ops = new Uint32Array(this.stamps.length);
  }

  halveCells(): void {
    const old = (i: number): number => Math.floor(i / (2 * RECORDS)) * RECORDS + (i % RECORDS);
    const { stamps, ops } = this;
    this.stamps = new Float64Array(2 * stamps.length).map((_, i) => stamps[old(i)]);
    this.ops = new Uint32Array(2 * ops.length).map((_, i) => ops[old(i)]);
    this.cellSize /= 2;
  }
}

/**
 * A phase is what one block does between two barriers. An access is stamped with its phase and its thread, and stamps
 * only grow, so nothing is cleared between launches.
 */
export class RaceDetector {
  private readonly histories = new WeakMap<Allocation, History>();
  private readonly opNumbers = new Map<Operation, number>();
  private readonly ops: Operation[] = [];
  private launchStart = 0;
  private blockStart = 0;
  private phaseStart = 0;
  private now = 0;
  private blockStarts: number[] = [];
  private nameOf: (block: number, thread: number) => string = () => "";

  startLaunch(nameOf: (block: number, thread: number) => string): void {
    this.nameOf = nameOf;
    this.launchStart = this.phaseStart + MOST_THREADS;
    this.blockStarts = [];
  }

  startBlock(): void {
    this.startPhase();
    this.blockStart = this.phaseStart;
    this.blockStarts.push(this.blockStart);
  }

  startPhase(): void {
    this.phaseStart += MOST_THREADS;
  }

  switchTo(thread: number): void {
    this.now = this.phaseStart + thread;
  }

  record(block: Allocation, offset: number, length: number, access: Access, op: Operation): void {
    let history = this.histories.get(block);
    if (!history) {
      history = new History(block.size);
      this.histories.set(block, history);
    }
    while ((offset | length) & (history.cellSize - 1)) history.halveCells();
    const { stamps, ops, cellSize } = history;
    // Each block has shared memory of its own.
    const since = block.lifetime === "shared" ? this.blockStart : this.launchStart;
    const [number, rivals] = [this.numberOf(op), access === "write" ? RECORDS : 1];
    for (let byte = offset; byte < offset + length; byte += cellSize) {
      const cell = (byte / cellSize) * RECORDS;
      for (let kind = WRITE; kind < rivals; kind++) {
        if (this.isUnordered(stamps[cell + kind], since))
          throw this.race(block, byte, access, kind, stamps[cell + kind], this.ops[ops[cell + kind]]);
      }
      const kind = access === "write" ? WRITE : this.isUnordered(stamps[cell + READ], since) ? OTHER_READ : READ;
      stamps[cell + kind] = this.now;
      ops[cell + kind] = number;
    }
  }

  /** Whether a device could have made that access after the present one. */
  private isUnordered(stamp: number, since: number): boolean {
    return stamp >= this.phaseStart ? stamp !== this.now : stamp >= since && stamp < this.blockStart;
  }

  private numberOf(op: Operation): number {
    let number = this.opNumbers.get(op);
    if (number === undefined) {
      number = this.ops.push(op) - 1;
      this.opNumbers.set(op, number);
    }
    return number;
  }

  private race(block: Allocation, byte: number, access: Access, kind: number, stamp: number, op: Operation): Fault {
    const [thread, rival] = [this.now, stamp].map((each) =>
      this.nameOf(
        this.blockStarts.findLastIndex((start) => start <= each),
        each % MOST_THREADS,
      ),
    );
    const memory = block.lifetime === "shared" ? "shared" : "global";
    const verb = kind === WRITE ? "writes" : "reads";
    const why = stamp < this.blockStart ? "and nothing orders two blocks" : "with no barrier between them";
    return new Fault(
      `race at byte ${byte} of ${memory} memory: ${thread} ${access}s what ${rival} ${verb}, ${why}`,
      note(op.location, `${rival} ${verb} it here`),
      block.origin,
    );
  }
}
