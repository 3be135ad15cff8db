// Runs translated code. Calls go on a stack of its own, so a thread can stop anywhere and be taken up again.
import { fail, note, type Operation } from "@mountain-goat/ir-core";
import type { Machine } from "./machine.ts";
import type { Allocation, Pointer } from "./memory.ts";
import { type Datum, Fault } from "./values.ts";

export const DEEPEST_CALLS = 100_000;
const MOST_CALLERS_SHOWN = 3;

/** A call's values, each in the slot that translation gave it. */
export type Slots = Datum[];
export type Step = (slots: Slots, thread: Thread) => void;
/** Gives the run that comes next, or nothing after it has called, returned or suspended. */
export type Exit = (slots: Slots, thread: Thread) => Run | undefined;

/** Steps that always follow each other. */
export class Run {
  readonly steps: Step[] = [];
  /** The op of each step, and last that of the exit. */
  readonly ops: Operation[] = [];
  exit: Exit = () => {
    throw new Fault("control reaches the end of a block that has no terminator");
  };
}

export interface Code {
  readonly entry: Run;
  /** A new call's slots, with the constants in place. */
  readonly slots: Slots;
  readonly parameters: readonly number[];
}

/** Either enters some code or delivers its results. */
export type Callee = (thread: Thread, args: Datum[], call: Operation) => void;

/** Where a frame goes on after a call. */
export interface Continuation {
  readonly call: Operation;
  readonly results: readonly number[];
  readonly next: Run;
}

interface Frame {
  readonly slots: Slots;
  readonly stackDepth: number;
  next: Run;
  waitsFor: Continuation | undefined;
}

export class Thread {
  /** What the outermost call has returned. */
  results: Datum[] = [];
  private readonly frames: Frame[] = [];
  private readonly stack: Allocation[] = [];
  private isSuspended = false;

  constructor(readonly machine: Machine) {}

  get stackDepth(): number {
    return this.stack.length;
  }

  enter({ entry, slots: initial, parameters }: Code, args: readonly Datum[]): void {
    if (this.frames.length >= DEEPEST_CALLS) throw new Fault(`calls are nested more than ${DEEPEST_CALLS} deep`);
    if (args.length < parameters.length)
      throw new Fault(`the callee takes ${parameters.length} arguments, not ${args.length}`);
    const slots = initial.slice();
    for (let i = 0; i < parameters.length; i++) slots[parameters[i]] = args[i];
    this.frames.push({ slots, stackDepth: this.stack.length, next: entry, waitsFor: undefined });
  }

  call(callee: Callee, args: Datum[], continuation: Continuation): undefined {
    const frame = this.frames[this.frames.length - 1];
    frame.waitsFor = continuation;
    frame.next = continuation.next;
    callee(this, args, continuation.call);
  }

  /** Hands a call's results to the frame that made it. */
  deliver(results: Datum[]): void {
    const frame = this.frames.at(-1);
    if (!frame?.waitsFor) this.results = results;
    else for (const [i, slot] of frame.waitsFor.results.entries()) frame.slots[slot] = results[i] ?? 0;
  }

  leave(results: Datum[], op: Operation): undefined {
    this.unwindStack((this.frames.pop() as Frame).stackDepth, op);
    this.deliver(results);
  }

  /** For an exit: makes `run` return, and go on at `next` when it is called again. */
  suspend(next: Run): undefined {
    this.frames[this.frames.length - 1].next = next;
    this.isSuspended = true;
  }

  allocateOnStack(size: number, op: Operation): Pointer {
    const pointer = this.machine.memory.allocate(size, "stack", op);
    this.stack.push(pointer.block);
    return pointer;
  }

  unwindStack(depth: number, op: Operation): void {
    while (this.stack.length > depth) this.stack.pop()?.release(op);
  }

  run(): "finished" | "suspended" {
    this.isSuspended = false;
    while (this.frames.length > 0 && !this.isSuspended) this.runFrame(this.frames[this.frames.length - 1]);
    return this.isSuspended ? "suspended" : "finished";
  }

  private runFrame(frame: Frame): void {
    const { machine } = this;
    const { slots } = frame;
    let run = frame.next;
    let i = 0;
    try {
      for (;;) {
        const { steps } = run;
        for (i = 0; i < steps.length; i++) steps[i](slots, this);
        machine.spend(i + 1);
        const next = run.exit(slots, this);
        if (!next) return;
        run = next;
      }
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      const callers = this.frames.slice(-1 - MOST_CALLERS_SHOWN, -1).reverse();
      const calls = callers.map(({ waitsFor }) => note(waitsFor?.call.location, "called from here"));
      fail(run.ops[i]?.location, error.message, ...error.notes, ...calls);
    }
  }
}
