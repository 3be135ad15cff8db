import type { Block, Builder, MemRefType, Operation, Value } from "@mountain-goat/ir-core";
import { memref, mg } from "@mountain-goat/ir-core/dialects";
import { allocate, castBuffer } from "../emit/buffers.ts";
import type { Emitter } from "../emit/emitter.ts";
import type { Index } from "../emit/index-math.ts";
import { isTensor, rankOf } from "../tensors/tensor-code.ts";
import { Lifetimes } from "./lifetimes.ts";

/** A buffer of an enclosing block, in which a loop or a branch must leave a tensor when its block ends. */
export interface Home {
  readonly buffer: Value;
  /** The tensor that is in it when the block starts, if any is. */
  readonly occupant?: Value;
  readonly heir: Value;
}

/** What all the blocks of one function share. */
export class FunctionBuffers {
  readonly buffers = new Map<Value, Value>();
  readonly roots = new Map<Value, Value>();
}

/** The buffers of one block's tensors. A buffer has one owner, who frees it after its last use or hands it on. */
export class BlockBuffers {
  readonly lifetimes: Lifetimes;
  /** By root, the memory that this block may overwrite, and must free unless it is a home. */
  private readonly owned = new Map<Value, Value>();
  /** Tensors that are best computed straight into the buffer in which they will be wanted. */
  private readonly destinations = new Map<Value, Value>();
  /** The destinations that hold nothing that is still needed. */
  private readonly vacant = new Set<Value>();

  constructor(
    block: Block,
    readonly outer: FunctionBuffers,
    private readonly homes: readonly Home[] = [],
  ) {
    this.lifetimes = new Lifetimes(block, outer.roots);
    for (const { input, buffer } of block.ops
      .flatMap((op) => mg.Write.match(op) ?? [])
      .filter((write) => write.buffer.argument)) {
      this.destinations.set(input, buffer);
      this.vacant.add(buffer);
    }
    for (const { buffer, occupant, heir } of homes) {
      this.destinations.set(heir, buffer);
      if (occupant && this.lifetimes.isNeeded(occupant)) this.owned.set(this.lifetimes.rootOf(occupant), buffer);
      else this.vacant.add(buffer);
    }
  }

  /** Anything that is not a tensor stands for itself. */
  of(value: Value): Value {
    return this.outer.buffers.get(value) ?? value;
  }

  borrow(value: Value, buffer: Value): void {
    if (isTensor(value)) this.outer.buffers.set(value, buffer);
    else value.replaceUsesWith(buffer);
  }

  own(value: Value, buffer: Value, memory: Value = buffer): void {
    this.borrow(value, buffer);
    if (rankOf(value) > 0) this.owned.set(value, memory);
  }

  /** Whether this block may overwrite the tensor once `user` has used it, as often as `mostUses` times. */
  isSpent(value: Value, user: Operation, mostUses: number = 1): boolean {
    const uses = this.lifetimes.finalUses(value, user);
    return this.owned.has(this.lifetimes.rootOf(value)) && uses > 0 && uses <= mostUses;
  }

  /** Gives the result the buffer of a spent tensor of its shape. */
  inherit(e: Emitter, result: Value, donor: Value): Value {
    const root = this.lifetimes.rootOf(donor);
    this.own(result, castBuffer(e.builder, this.of(donor), mg.bufferTypeOf(result.type)), this.owned.get(root));
    this.owned.delete(root);
    return this.of(result);
  }

  /** A buffer for a result: its destination, else that of one of the `donors` that is spent, else a new one. */
  provide(e: Emitter, result: Value, sizes: () => Index[], donors: readonly Value[] = []): Value {
    const destination = this.destinations.get(result);
    if (destination && this.vacant.delete(destination)) {
      if (this.isHome(destination)) this.own(result, destination);
      else this.borrow(result, destination);
      return destination;
    }
    const memoryOf = (value: Value): Value | undefined => this.owned.get(this.lifetimes.rootOf(value));
    const spent = donors.filter((donor) => result.definingOp && this.isSpent(donor, result.definingOp));
    // Moving into another tensor's home would cost both of them a copy.
    const donor =
      spent.find((each) => memoryOf(each) === destination) ?? spent.find((each) => !this.isHome(memoryOf(each)));
    if (donor) return this.inherit(e, result, donor);
    this.own(result, allocate(e, sizes(), mg.bufferTypeOf(result.type) as MemRefType));
    return this.of(result);
  }

  /** A buffer for a result that starts out as `initial`: that tensor's own if it is spent, else a copy. */
  takeOver(e: Emitter, result: Value, initial: Value): Value {
    if (result.definingOp && this.isSpent(initial, result.definingOp)) return this.inherit(e, result, initial);
    const source = this.of(initial);
    const target = this.provide(e, result, () => e.index.sizesOf(source));
    e.create(memref.Copy, { source, target });
    return target;
  }

  /** A buffer that the receiver will own: the tensor's own if this block has it to give, else a copy. */
  handOver(e: Emitter, value: Value): Value {
    const root = this.lifetimes.rootOf(value);
    const isGiven = rankOf(value) === 0 || (!this.isHome(this.owned.get(root)) && this.owned.delete(root));
    return isGiven ? this.of(value) : copyOf(e, this.of(value));
  }

  /** Puts each heir in its home, all as if at once. */
  settle(e: Emitter): void {
    const memoryOf = ({ heir }: Home): Value | undefined => this.owned.get(this.lifetimes.rootOf(heir));
    const moves = this.homes.filter((home) => memoryOf(home) !== home.buffer);
    const sources = moves.map((home) =>
      moves.some(({ buffer }) => buffer === memoryOf(home)) ? copyOf(e, this.of(home.heir)) : this.of(home.heir),
    );
    for (const [i, { buffer: target, heir }] of moves.entries()) {
      e.create(memref.Copy, { source: sources[i], target });
      if (sources[i] !== this.of(heir)) e.create(memref.Dealloc, { memref: sources[i] });
    }
  }

  /** Lets go of the buffers that nothing after the op needs. */
  release(op: Operation, builder: Builder): void {
    for (const root of this.lifetimes.endingAt(op)) {
      const memory = this.owned.get(root);
      if (memory && this.isHome(memory)) this.vacant.add(memory);
      else if (memory) builder.create(memref.Dealloc, { memref: memory });
    }
  }

  private isHome(memory: Value | undefined): boolean {
    return this.homes.some(({ buffer }) => buffer === memory);
  }
}

function copyOf(e: Emitter, source: Value): Value {
  const target = allocate(e, e.index.sizesOf(source));
  e.create(memref.Copy, { source, target });
  return target;
}
