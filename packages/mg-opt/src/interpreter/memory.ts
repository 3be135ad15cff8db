// The program's memory: separate blocks, each of which knows where it was made and which of its bytes are set.
import { type Diagnostic, DiagnosticError, note, type Operation } from "@mountain-goat/ir-core";
import { decodeText, Fault } from "./values.ts";

/** In bytes, for one block or tensor. */
export const LARGEST_BLOCK = 2 ** 30;

/** The program wants more than `LARGEST_BLOCK`. It ends as it would when the machine's memory ran out. */
export class OutOfMemory extends Error {
  constructor(readonly bytes: number) {
    super();
  }
}

/** `device` is a GPU's heap, and `shared` belongs to one block of its threads. */
export type Lifetime = "heap" | "stack" | "global" | "device" | "shared";

/** Who makes an access, or who may. */
export type Side = "host" | "device" | "both";

const isFreedByHand = (lifetime: Lifetime): boolean => lifetime === "heap" || lifetime === "device";

const NO_BYTES = new DataView(new ArrayBuffer(0));

export class Allocation {
  /** The bytes, and after them as many marks: 1 for a byte that is set. */
  view: DataView;
  releasedBy: Operation | undefined = undefined;
  isConstant = false;
  side: Side = "host";

  constructor(
    readonly address: number,
    readonly size: number,
    readonly lifetime: Lifetime,
    /** Undefined for what a null or wild pointer points into. */
    readonly madeBy: Operation | undefined,
  ) {
    this.view = size === 0 ? NO_BYTES : new DataView(new ArrayBuffer(2 * size));
  }

  get origin(): Diagnostic {
    return note(this.madeBy?.location, `the block of ${this.size} bytes was allocated here`);
  }

  bytes(offset: number, length: number): Uint8Array {
    return new Uint8Array(this.view.buffer, offset, length);
  }

  marks(offset: number, length: number): Uint8Array {
    return this.bytes(this.size + offset, length);
  }

  unsetRead(offset: number): Fault {
    return new Fault(`read of unset memory, at byte ${offset} of its block`, this.origin);
  }

  expectSet(offset: number, length: number): void {
    const unset = this.marks(offset, length).indexOf(0);
    if (unset >= 0) throw this.unsetRead(offset + unset);
  }

  release(op: Operation): void {
    this.releasedBy = op;
    this.view = NO_BYTES;
  }
}

/** It stays with its block however far it strays, so an overrun never lands in a neighbour. */
export class Pointer {
  constructor(
    readonly block: Allocation,
    readonly offset: number,
  ) {}

  get address(): number {
    return this.block.address + this.offset;
  }

  plus(bytes: number): Pointer {
    return new Pointer(this.block, this.offset + bytes);
  }
}

const NOWHERE = new Allocation(0, 0, "global", undefined);
export const NULL = new Pointer(NOWHERE, 0);

export type Access = "read" | "write";

/** The space around each block, and the alignment of all. */
const GAP = 4096;
/** An integer that is turned into a pointer is traced to at least this many of the latest dead blocks. */
const DEAD_REMEMBERED = 10_000;
const MOST_LEAKS_SHOWN = 20;

function strayAccess(block: Allocation, offset: number, length: number, access: Access): Fault {
  const { madeBy, releasedBy, lifetime, origin } = block;
  if (!madeBy) return new Fault(`${access} through a ${Math.abs(offset) < GAP ? "null" : "wild"} pointer`);
  if (releasedBy && isFreedByHand(lifetime))
    return new Fault(`use after free: a ${access} of ${length} bytes`, origin, note(releasedBy.location, "freed here"));
  if (releasedBy)
    return new Fault(
      `use of stack memory after its end: a ${access} of ${length} bytes`,
      origin,
      note(releasedBy.location, "it ended here"),
    );
  if (offset >= 0 && offset + length <= block.size) return new Fault("write to a constant", origin);
  return new Fault(
    `out-of-bounds access: a ${access} of ${length} bytes at byte ${offset} of a block of ${block.size}`,
    origin,
  );
}

export class Memory {
  /** Sees every valid access. */
  watcher: ((block: Allocation, offset: number, length: number, access: Access, op: Operation) => void) | undefined;
  private side: Side = "host";
  /** In the order of their addresses. */
  private blocks: Allocation[] = [];
  private sweepAt = 2 * DEAD_REMEMBERED;
  private nextAddress = 2 ** 20;

  allocate(size: number, lifetime: Lifetime, op: Operation): Pointer {
    if (!(size >= 0 && size <= LARGEST_BLOCK)) throw new OutOfMemory(size);
    if (this.blocks.length >= this.sweepAt) this.forgetOldBlocks();
    const block = new Allocation(this.nextAddress, size, lifetime, op);
    block.side = lifetime === "device" || lifetime === "shared" ? "device" : this.side;
    this.nextAddress += (Math.ceil(size / GAP) + 1) * GAP;
    this.blocks.push(block);
    return new Pointer(block, 0);
  }

  /** Takes the accesses that `work` makes as coming from that side. */
  as(side: Side, work: () => void): void {
    const outer = this.side;
    this.side = side;
    work();
    this.side = outer;
  }

  free({ block, offset, address }: Pointer, op: Operation, from: Lifetime = "heap"): void {
    if (address === 0) return;
    if (!block.madeBy) throw new Fault("free of a wild pointer");
    if (block.lifetime !== from)
      throw new Fault(`${from === "device" ? "device " : ""}free of ${block.lifetime} memory`, block.origin);
    if (block.releasedBy)
      throw new Fault("double free", block.origin, note(block.releasedBy.location, "first freed here"));
    if (offset !== 0) throw new Fault(`free of a pointer to byte ${offset} of a block`, block.origin);
    block.release(op);
  }

  /** To be called before every access. */
  check(block: Allocation, offset: number, length: number, access: Access, op: Operation): void {
    const isInside = offset >= 0 && offset + length <= block.size;
    if (!isInside || block.releasedBy || (block.isConstant && access === "write"))
      throw strayAccess(block, offset, length, access);
    if (block.side !== this.side && block.side !== "both" && this.side !== "both")
      throw new Fault(`${this.side} access to ${block.side} memory: a ${access} of ${length} bytes`, block.origin);
    this.watcher?.(block, offset, length, access, op);
  }

  pointerAt(address: number): Pointer {
    let [low, high] = [0, this.blocks.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.blocks[middle].address - GAP / 2 <= address) low = middle + 1;
      else high = middle;
    }
    const near = this.blocks[low - 1];
    const block = near && address < near.address + near.size + GAP / 2 ? near : NOWHERE;
    return new Pointer(block, address - block.address);
  }

  /** Unset bytes may be copied, and stay unset. */
  copy(to: Pointer, from: Pointer, length: number, op: Operation): void {
    if (length === 0) return;
    this.check(from.block, from.offset, length, "read", op);
    this.check(to.block, to.offset, length, "write", op);
    to.block.bytes(to.offset, length).set(from.block.bytes(from.offset, length));
    to.block.marks(to.offset, length).set(from.block.marks(from.offset, length));
  }

  /** The bytes, for the caller to set. */
  overwrite({ block, offset }: Pointer, length: number, op: Operation): Uint8Array {
    if (length === 0) return new Uint8Array();
    this.check(block, offset, length, "write", op);
    block.marks(offset, length).fill(1);
    return block.bytes(offset, length);
  }

  /** The bytes before the next NUL. */
  string({ block, offset }: Pointer, op: Operation): Uint8Array {
    this.check(block, offset, 1, "read", op);
    const rest = block.bytes(offset, block.size - offset);
    const end = rest.indexOf(0);
    this.check(block, offset, (end < 0 ? rest.length : end) + 1, "read", op);
    block.expectSet(offset, end + 1);
    return rest.subarray(0, end);
  }

  text(pointer: Pointer, op: Operation): string {
    return decodeText(this.string(pointer, op));
  }

  /** One error for each op that has made blocks which are still on a heap. */
  expectNoLeaks(): void {
    const leaks = new Map<Operation | undefined, { count: number; bytes: number; lifetime: Lifetime }>();
    for (const { lifetime, releasedBy, madeBy, size } of this.blocks) {
      if (!isFreedByHand(lifetime) || releasedBy) continue;
      const { count = 0, bytes = 0 } = leaks.get(madeBy) ?? {};
      leaks.set(madeBy, { count: count + 1, bytes: bytes + size, lifetime });
    }
    if (leaks.size === 0) return;
    throw new DiagnosticError(
      [...leaks].slice(0, MOST_LEAKS_SHOWN).map(([op, { count, bytes, lifetime }]) => ({
        severity: "error",
        location: op?.location,
        message: `${lifetime === "device" ? "device " : ""}memory leak: ${bytes} bytes${count > 1 ? ` in ${count} blocks` : ""} allocated here are never freed`,
      })),
    );
  }

  private forgetOldBlocks(): void {
    const firstRecent = this.blocks.length - DEAD_REMEMBERED;
    this.blocks = this.blocks.filter((block, i) => i >= firstRecent || !block.releasedBy);
    this.sweepAt = 2 * this.blocks.length;
  }
}
