import {
  type Block,
  Builder,
  f64,
  i32,
  integerAttr,
  type Location,
  memrefType,
  type Value,
} from "@mountain-goat/ir-core";
import { arith, gpu, memref } from "@mountain-goat/ir-core/dialects";
import { Emitter } from "../../emit/emitter.ts";
import type { Index } from "../../emit/index-math.ts";
import type { Placement } from "../../kernels/operands.ts";

export const WARP = 32;

/** A condition, or its answer where the compiler knows it. */
export type Guard = Value | boolean;

/** Writes what one thread does. It may use any value of the host's, which the launch then passes. */
export class DeviceEmitter extends Emitter {
  /** The thread's place in its block. */
  readonly thread: Value;

  constructor(
    private readonly entry: Block,
    location: Location,
  ) {
    super(Builder.atEnd(entry, location));
    this.thread = this.value(gpu.ThreadId, { dimension: "x" });
  }

  /** A buffer that the threads of a block share. */
  shared(count: number): Value {
    return this.entry.addArgument(memrefType([count], f64, undefined, gpu.addressSpace.encode("workgroup")));
  }

  /** All threads of the block must come here. */
  barrier(): void {
    this.create(gpu.Barrier, {});
  }

  all(...guards: Guard[]): Guard {
    const open = guards.filter((guard) => typeof guard !== "boolean");
    if (guards.includes(false) || open.length === 0) return !guards.includes(false);
    return open.reduce((lhs, rhs) => this.value(arith.AndI, { lhs, rhs }));
  }

  /** Where the guard fails, memory is not touched and the result is `otherwise`. */
  load(buffer: Value, at: Index, guard: Guard = true, otherwise = 0): Value {
    const [indices, fallback] = [[this.index.value(at)], this.float.constant(otherwise)];
    const read = (): Value[] => [this.value(memref.Load, { memref: buffer, indices })];
    return this.choose(guard, [f64], read, () => [fallback])[0];
  }

  store(value: Value, buffer: Value, at: Index, guard: Guard = true): void {
    const indices = [this.index.value(at)];
    this.when(guard, () => this.create(memref.Store, { value, memref: buffer, indices }));
  }

  addressOf({ offset, strides }: Placement, indices: readonly Index[]): Index {
    return this.index.add(offset, ...strides.map((stride, axis) => this.index.mul(indices[axis], stride)));
  }

  /** The value of the thread of this warp whose place differs in the bits of `mask`. The whole warp must come here. */
  exchange(value: Value, mask: number): Value {
    const [offset, width] = [mask, WARP].map((number) =>
      this.value(arith.Constant, { value: integerAttr(number, i32) }),
    );
    return this.create(gpu.Shuffle, { value, offset, width, mode: "xor" }).op.results[0];
  }

  /** The bits of a place that `mask` has. */
  masked(place: Index, mask: Index): Index {
    if (mask === 0) return 0;
    return this.value(arith.AndI, { lhs: this.index.value(place), rhs: this.index.value(mask) });
  }
}
