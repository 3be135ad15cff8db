import type { OpDefinition } from "../define/op.ts";
import type { Trait } from "../define/traits.ts";
import type { Attributes } from "./attributes.ts";
import { type Block, Region } from "./block.ts";
import type { Attribute, Type } from "./interned.ts";
import type { Link } from "./linked-list.ts";
import type { Location } from "./location.ts";
import { Use, Value } from "./value.ts";

/** What an op is made of, with no names: the generic form. */
export interface OpParts {
  readonly operands?: readonly Value[];
  readonly resultTypes?: readonly Type[];
  readonly attributes?: Attributes;
  readonly successors?: readonly Block[];
  readonly regions?: readonly Region[];
}

const NOTHING: readonly never[] = [];

function unlink(op: Operation): void {
  for (const use of op.uses) use.detach();
  if (op.successors.length > 0) op.setSuccessors(NOTHING);
  op.block?.remove(op);
}

export class Operation implements Link<Operation> {
  previous: Operation | undefined = undefined;
  next: Operation | undefined = undefined;
  block: Block | undefined = undefined;
  /** Kept by the block: see `Block.precedes`. */
  order = 0;
  uses: readonly Use[];
  results: readonly Value[];
  /** Properties, which the definition names, and discardable attributes alike. Replaced, never changed. */
  attributes: Attributes;
  successors: readonly Block[] = NOTHING;
  readonly regions: readonly Region[];

  constructor(
    readonly definition: OpDefinition,
    public location: Location,
    { operands, resultTypes, attributes, successors, regions }: OpParts,
  ) {
    this.uses = operands?.length ? operands.map((value) => new Use(this, value)) : NOTHING;
    this.results = resultTypes?.length ? resultTypes.map((type, i) => new Value(type, this, i)) : NOTHING;
    this.attributes = definition.withDefaults(attributes);
    this.regions = regions?.length ? regions : NOTHING;
    for (const region of this.regions) region.owner = this;
    if (successors?.length) this.setSuccessors([...successors]);
  }

  get name(): string {
    return this.definition.name;
  }

  /** A snapshot. */
  get operands(): Value[] {
    return this.uses.map((use) => use.value);
  }

  get parentOp(): Operation | undefined {
    return this.block?.region?.owner;
  }

  get isUsed(): boolean {
    for (const result of this.results) if (result.firstUse) return true;
    return false;
  }

  has(trait: Trait): boolean {
    return this.definition.traits.includes(trait);
  }

  /** The nearest op around this one that has the trait. */
  enclosing(trait: Trait): Operation | undefined {
    let op = this.parentOp;
    while (op && !op.has(trait)) op = op.parentOp;
    return op;
  }

  /** This op or the one around it that stands directly in `block`. */
  ancestorIn(block: Block): Operation | undefined {
    let op: Operation | undefined = this;
    while (op && op.block !== block) op = op.parentOp;
    return op;
  }

  /** An op with segment sizes keeps them, so they must still hold. */
  setOperands(operands: readonly Value[]): void {
    for (const use of this.uses) use.detach();
    this.uses = operands.map((value) => new Use(this, value));
  }

  addResult<T extends Type>(type: T): Value<T> {
    const result = new Value(type, this, this.results.length);
    this.results = [...this.results, result];
    return result;
  }

  /** The others must be unused. */
  keepResults(isKept: (result: Value) => boolean): void {
    this.results = this.results.filter(isKept);
    for (const [position, result] of this.results.entries()) result.position = position;
  }

  setSuccessors(successors: readonly Block[]): void {
    for (const { branches } of this.successors) branches.splice(branches.lastIndexOf(this), 1);
    this.successors = successors;
    for (const { branches } of successors) branches.push(this);
  }

  /** Undefined removes it. */
  setAttribute(name: string, attribute: Attribute | undefined): void {
    const { [name]: _, ...others } = this.attributes;
    this.attributes = attribute ? { ...others, [name]: attribute } : others;
  }

  /** Its results must be unused, or their users must be about to go too. */
  erase(): void {
    if (this.regions.length === 0) unlink(this);
    else this.walk(unlink, "post");
  }

  replaceWith(values: readonly Value[]): void {
    for (const result of this.results) result.replaceUsesWith(values[result.position]);
    this.erase();
  }

  /** Visits this op and all inside it. `visit` may erase the op that it is given, and no other that is still to come. */
  walk(visit: (op: Operation) => void, order: "pre" | "post" = "pre"): void {
    if (order === "pre") visit(this);
    for (const region of this.regions) {
      for (let block = region.first; block; block = block.next) {
        for (let op = block.first, next: Operation | undefined; op; op = next) {
          next = op.next;
          if (op.regions.length === 0) visit(op);
          else op.walk(visit, order);
        }
      }
    }
    if (order === "post") visit(this);
  }

  /** Whether the test holds for this op or any inside it. Stops at the first. */
  holds(test: (op: Operation) => boolean): boolean {
    if (test(this)) return true;
    for (const region of this.regions) {
      for (let block = region.first; block; block = block.next) {
        for (let op = block.first; op; op = op.next) if (op.holds(test)) return true;
      }
    }
    return false;
  }

  /** A snapshot of all the ops inside this one. */
  descendants(order: "pre" | "post" = "pre"): Operation[] {
    const ops: Operation[] = [];
    this.walk((op) => op === this || ops.push(op), order);
    return ops;
  }

  /** A detached copy, whose operands are looked up in `mapping`. The copy's values are added to it. */
  clone(mapping: Map<Value, Value> = new Map()): Operation {
    const copy = this.cloneWith(mapping, new Map());
    // Blocks are copied in the order written, in which a use can come before its definition.
    if (copy.regions.length > 0) {
      for (const op of copy.descendants()) {
        for (const use of op.uses) {
          const mapped = mapping.get(use.value);
          if (mapped && this.regions.some((region) => region.defines(use.value))) use.set(mapped);
        }
      }
    }
    return copy;
  }

  private cloneWith(mapping: Map<Value, Value>, blocks: Map<Block, Block>): Operation {
    const copy = new Operation(this.definition, this.location, {
      operands: this.uses.map(({ value }) => mapping.get(value) ?? value),
      resultTypes: this.results.map((result) => result.type),
      attributes: this.attributes,
      successors: this.successors.map((block) => blocks.get(block) ?? block),
      regions: this.regions.map(() => new Region()),
    });
    for (const result of this.results) mapping.set(result, copy.results[result.position]);
    for (const [i, region] of this.regions.entries()) {
      const pairs = region.blocks.map((block) => [block, copy.regions[i].addBlock()]);
      for (const [block, twin] of pairs) {
        blocks.set(block, twin);
        for (const argument of block.arguments)
          mapping.set(argument, twin.addArgument(argument.type, argument.location));
      }
      for (const [block, twin] of pairs) {
        for (let op = block.first; op; op = op.next) twin.insert(op.cloneWith(mapping, blocks));
      }
    }
    return copy;
  }
}
