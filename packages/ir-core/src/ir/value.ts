import type { Block } from "./block.ts";
import type { Type } from "./interned.ts";
import type { Location } from "./location.ts";
import type { Operation } from "./operation.ts";

/** One operand of an op, linked into its value's list of uses. */
export class Use {
  previous: Use | undefined = undefined;
  next: Use | undefined = undefined;

  constructor(
    readonly owner: Operation,
    public value: Value,
  ) {
    this.attach();
  }

  set(value: Value): void {
    this.detach();
    this.value = value;
    this.attach();
  }

  detach(): void {
    if (this.previous) this.previous.next = this.next;
    else if (this.value.firstUse === this) this.value.firstUse = this.next;
    if (this.next) this.next.previous = this.previous;
    this.previous = undefined;
    this.next = undefined;
  }

  private attach(): void {
    this.next = this.value.firstUse;
    if (this.next) this.next.previous = this;
    this.value.firstUse = this;
  }
}

/** An op's result or a block's argument. */
export class Value<T extends Type = Type> {
  firstUse: Use | undefined = undefined;

  constructor(
    public type: T,
    /** Undefined for a block's argument. */
    readonly definingOp: Operation | undefined,
    /** Its place among its op's results or its block's arguments. */
    public position: number,
    public argument?: { readonly block: Block; location: Location },
  ) {}

  /** The block in which it is defined. */
  get block(): Block | undefined {
    return (this.definingOp ?? this.argument)?.block;
  }

  get location(): Location {
    return ((this.definingOp ?? this.argument) as { location: Location }).location;
  }

  get isUsed(): boolean {
    return this.firstUse !== undefined;
  }

  get hasOneUse(): boolean {
    return this.firstUse !== undefined && this.firstUse.next === undefined;
  }

  /** A snapshot. */
  get uses(): Use[] {
    const uses: Use[] = [];
    for (let use = this.firstUse; use; use = use.next) uses.push(use);
    return uses;
  }

  /** A snapshot, in which an op stands once for each use. */
  get users(): Operation[] {
    return this.uses.map((use) => use.owner);
  }

  replaceUsesWith(replacement: Value, where?: (use: Use) => boolean): void {
    for (let use = this.firstUse, next: Use | undefined; use && replacement !== this; use = next) {
      next = use.next;
      if (!where || where(use)) use.set(replacement);
    }
  }
}

export const typesOf = (values: readonly Value[]): Type[] => values.map((value) => value.type);

export const sameElements = <T>(a: readonly T[], b: readonly T[]): boolean =>
  a.length === b.length && a.every((element, i) => element === b[i]);
