// Runs a kernel: block after block, and in a block warp after warp, each as far as the next barrier.
import {
  type Diagnostic,
  DiagnosticError,
  isStaticShape,
  type MemRefType,
  note,
  type Operation,
  type Value,
} from "@mountain-goat/ir-core";
import { gpu } from "@mountain-goat/ir-core/dialects";
import { denseDescriptor } from "../descriptor.ts";
import type { Machine } from "../machine.ts";
import type { Pointer } from "../memory.ts";
import type { Callee } from "../thread.ts";
import { type Datum, Fault, product } from "../values.ts";
import {
  coordinates,
  DeviceThread,
  failToMeet,
  type Grid,
  shuffle,
  spell,
  type Triple,
  WARP,
} from "./device-thread.ts";
import { MOST_THREADS } from "./races.ts";

/** CUDA's limits, which are the same on every device since compute capability 3.0. */
const LARGEST_BLOCK_SIZE = [1024, 1024, 64];
const LARGEST_GRID_SIZE = [2 ** 31 - 1, 65535, 65535];
const MOST_SHARED_BYTES = 48 * 1024;

interface Attribution {
  readonly shape: readonly number[];
  readonly bytes: number;
}

/** What all launches of a `gpu.func` need. */
export class Kernel {
  readonly callee: Callee;
  readonly shared: readonly Attribution[];
  readonly own: readonly Attribution[];

  constructor(
    machine: Machine,
    readonly op: Operation,
  ) {
    const attribution = (buffer: Value): Attribution => {
      const type = buffer.type as MemRefType;
      if (type.layout || !isStaticShape(type.shape))
        throw new Fault(`a kernel's own buffer must be dense and of known size, unlike '${type}'`);
      const shape = type.shape as number[];
      return { shape, bytes: product(shape) * machine.layouts.of(type.elementType).size };
    };
    this.callee = machine.functionAt(machine.addressOf(op));
    this.shared = gpu.buffersIn("workgroup", gpu.Func.view(op)).map(attribution);
    this.own = gpu.buffersIn("private", gpu.Func.view(op)).map(attribution);
  }

  expectWithinLimits(gridSize: Triple, blockSize: Triple, dynamicSharedBytes: number): void {
    const { known_grid_size, known_block_size } = gpu.Func.view(this.op);
    const refuse = (why: string): never => {
      throw new Fault(`invalid launch: ${why}`, note(this.op.location, "the kernel is here"));
    };
    const expectSize = (what: string, size: Triple, largest: Triple, known: Triple | undefined): void => {
      if (size.some((each, axis) => each < 1 || each > largest[axis]))
        refuse(`the ${what} size is ${spell(size)}, and must be from (1, 1, 1) to ${spell(largest)}`);
      if (known?.some((each, axis) => each !== size[axis]))
        refuse(`the ${what} size is ${spell(size)}, but the kernel declares ${spell(known)}`);
    };
    expectSize("grid", gridSize, LARGEST_GRID_SIZE, known_grid_size);
    expectSize("block", blockSize, LARGEST_BLOCK_SIZE, known_block_size);
    if (product(blockSize) > MOST_THREADS)
      refuse(`a block has ${product(blockSize)} threads, and may have at most ${MOST_THREADS}`);
    const sharedBytes = this.shared.reduce((sum, { bytes }) => sum + bytes, dynamicSharedBytes);
    if (sharedBytes > MOST_SHARED_BYTES)
      refuse(`a block has ${sharedBytes} bytes of shared memory, and may have at most ${MOST_SHARED_BYTES}`);
  }
}

export class Launch implements Grid {
  blockId: Triple = [0, 0, 0];
  private readonly threads: DeviceThread[];
  private readonly warps: DeviceThread[][] = [];
  private readonly origin: Diagnostic;

  constructor(
    private readonly machine: Machine,
    private readonly op: Operation,
    private readonly kernel: Kernel,
    readonly gridSize: Triple,
    readonly blockSize: Triple,
  ) {
    this.origin = note(op.location, "launched here");
    this.threads = Array.from({ length: product(blockSize) }, (_, number) => new DeviceThread(machine, this, number));
    for (let first = 0; first < this.threads.length; first += WARP)
      this.warps.push(this.threads.slice(first, first + WARP));
  }

  run(operands: readonly Datum[]): void {
    const { machine, kernel, gridSize } = this;
    const { memory, races } = machine;
    const shared = kernel.shared.map(({ bytes }) => memory.allocate(bytes, "shared", kernel.op));
    const args = [...operands, ...shared.map((start, i) => denseDescriptor(start, kernel.shared[i].shape))];
    races.startLaunch(
      (block, thread) => `thread ${spell(this.threads[thread].id)} of block ${spell(coordinates(block, gridSize))}`,
    );
    memory.watcher = (block, offset, length, access, op) => {
      if (block.lifetime !== "stack") races.record(block, offset, length, access, op);
    };
    memory.as("device", () => {
      for (let block = 0, count = product(gridSize); block < count; block++) {
        this.blockId = coordinates(block, gridSize);
        this.runBlock(args, shared);
      }
    });
    memory.watcher = undefined;
    for (const { block } of shared) block.release(this.op);
  }

  private runBlock(args: Datum[], shared: readonly Pointer[]): void {
    const { threads, kernel } = this;
    const { races } = this.machine;
    for (const { block } of shared) block.marks(0, block.size).fill(0);
    for (const thread of threads) {
      const own = kernel.own.map(({ shape, bytes }) =>
        denseDescriptor(thread.allocateOnStack(bytes, kernel.op), shape),
      );
      kernel.callee(thread, own.length > 0 ? [...args, ...own] : args, this.op);
    }
    for (races.startBlock(); ; races.startPhase()) {
      for (const warp of this.warps) this.runWarp(warp);
      const waiting = threads.find((thread) => thread.waitsAt);
      if (!waiting) break;
      const absent = threads.find((thread) => thread.waitsAt !== waiting.waitsAt);
      if (absent) failToMeet(waiting, absent, this.origin);
    }
    for (const thread of threads) thread.unwindStack(0, this.op);
  }

  /** Until each of its threads has returned or is at a barrier. */
  private runWarp(warp: readonly DeviceThread[]): void {
    for (let ready = warp; ; ) {
      for (const thread of ready) this.resume(thread);
      const first = warp.find((thread) => thread.mode);
      if (!first) return;
      ready = shuffle(warp, first, this.origin);
    }
  }

  private resume(thread: DeviceThread): void {
    thread.waitsAt = undefined;
    thread.mode = undefined;
    this.machine.races.switchTo(thread.number);
    try {
      thread.run();
    } catch (error) {
      if (!(error instanceof DiagnosticError)) throw error;
      const [first, ...others] = error.diagnostics;
      const where = note(this.op.location, `in ${thread.name}, launched here`);
      throw new DiagnosticError([{ ...first, notes: [...(first.notes ?? []), where] }, ...others]);
    }
  }
}
