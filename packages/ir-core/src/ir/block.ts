import type { Type } from "./interned.ts";
import { type Link, LinkedList } from "./linked-list.ts";
import { type Location, UNKNOWN_LOCATION } from "./location.ts";
import type { Operation } from "./operation.ts";
import { Value } from "./value.ts";

export class Block extends LinkedList<Operation> implements Link<Block> {
  previous: Block | undefined = undefined;
  next: Block | undefined = undefined;
  region: Region | undefined = undefined;
  readonly arguments: Value[] = [];
  /** The terminators that branch here, once for each edge. */
  readonly branches: Operation[] = [];
  private isNumbered = false;

  /** A snapshot, so the block may change while it is gone through. */
  get ops(): Operation[] {
    return this.snapshot();
  }

  get parentOp(): Operation | undefined {
    return this.region?.owner;
  }

  /** The last op of a block that is known to have one. */
  get terminator(): Operation {
    if (!this.last) throw new Error("the block is empty");
    return this.last;
  }

  get successors(): readonly Block[] {
    return this.last?.successors ?? [];
  }

  get predecessors(): Block[] {
    return this.branches.flatMap((branch) => branch.block ?? []);
  }

  addArgument<T extends Type>(type: T, location?: Location, position: number = this.arguments.length): Value<T> {
    const origin = { block: this, location: location ?? this.parentOp?.location ?? UNKNOWN_LOCATION };
    const argument = new Value(type, undefined, position, origin);
    this.arguments.splice(position, 0, argument);
    this.renumberArguments(position);
    return argument;
  }

  eraseArgument(position: number, count = 1): void {
    this.arguments.splice(position, count);
    this.renumberArguments(position);
  }

  /** Takes the op from wherever it is. Without a `before`, appends. */
  insert(op: Operation, before?: Operation): void {
    if (op === before) return;
    op.block?.remove(op);
    this.link(op, before);
    op.block = this;
    this.isNumbered = false;
  }

  remove(op: Operation): void {
    this.unlink(op);
    op.block = undefined;
  }

  /** Moves `first`, and all that follows it, to a new block after this one. Costs as much as it moves. */
  splitBefore(first: Operation | undefined): Block {
    const tail = new Block();
    this.region?.insert(tail, this.next);
    for (let op = first, next: Operation | undefined; op; op = next) {
      next = op.next;
      tail.insert(op);
    }
    return tail;
  }

  /** Both must be in this block. Constant time, until the next insertion. */
  precedes(a: Operation, b: Operation): boolean {
    if (!this.isNumbered) {
      for (let op = this.first, order = 0; op; op = op.next) op.order = order++;
      this.isNumbered = true;
    }
    return a.order < b.order;
  }

  erase(): void {
    while (this.last) this.last.erase();
    this.region?.remove(this);
  }

  private renumberArguments(from: number): void {
    for (let position = from; position < this.arguments.length; position++) {
      this.arguments[position].position = position;
    }
  }
}

export class Region extends LinkedList<Block> {
  constructor(public owner?: Operation) {
    super();
  }

  /** A snapshot. */
  get blocks(): Block[] {
    return this.snapshot();
  }

  get isEmpty(): boolean {
    return this.first === undefined;
  }

  /** The first block of a region that is known to have one. */
  get entry(): Block {
    if (!this.first) throw new Error("the region is empty");
    return this.first;
  }

  addBlock(argumentTypes: readonly Type[] = [], before?: Block): Block {
    const block = new Block();
    this.insert(block, before);
    for (const type of argumentTypes) block.addArgument(type);
    return block;
  }

  /** Takes the block from wherever it is. Without a `before`, appends. */
  insert(block: Block, before?: Block): void {
    block.region?.remove(block);
    this.link(block, before);
    block.region = this;
  }

  remove(block: Block): void {
    this.unlink(block);
    block.region = undefined;
  }

  takeBlocks(source: Region, before?: Block): void {
    while (source.first) this.insert(source.first, before);
  }

  /** Whether the value is defined in this region, at any depth. */
  defines(value: Value): boolean {
    let region = value.block?.region;
    while (region && region !== this) region = region.owner?.block?.region;
    return region === this;
  }
}
