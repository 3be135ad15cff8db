import { Block } from "../ir/block.ts";
import { note } from "../ir/diagnostic.ts";
import type { Type } from "../ir/interned.ts";
import { Value } from "../ir/value.ts";
import type { Scanner } from "./scanner.ts";

/** `%name#result`, before its type is known. */
export interface OperandRef {
  readonly name: string;
  readonly result: number;
  readonly position: number;
}

interface RegionScope {
  readonly valueNames: string[];
  readonly blocks: Map<string, { readonly block: Block; readonly position: number }>;
}

/** What the names of values and blocks stand for. Either may be used before it is defined. */
export class NameScopes {
  /** A name that goes out of scope stays, as undefined, which is much faster than deleting it again and again. */
  private readonly values = new Map<string, readonly Value[] | undefined>();
  private readonly forward = new Map<string, { reference: OperandRef; placeholder: Value }[]>();
  private readonly regions: RegionScope[] = [];

  constructor(private readonly scanner: Scanner) {}

  private get region(): RegionScope {
    return this.regions[this.regions.length - 1];
  }

  /** What is defined during `parse` is forgotten after it. */
  inRegion(parse: () => void): void {
    this.regions.push({ valueNames: [], blocks: new Map() });
    parse();
    for (const [name, { block, position }] of this.region.blocks) {
      if (!block.region) this.scanner.fail(`reference to an undefined block '^${name}'`, position);
    }
    for (const name of this.region.valueNames) this.values.set(name, undefined);
    this.regions.pop();
    if (this.regions.length > 0) return;
    for (const [{ reference }] of this.forward.values()) {
      this.scanner.fail(`use of undeclared SSA value name '%${reference.name}'`, reference.position);
    }
  }

  define(name: string, values: readonly Value[], position: number): void {
    const earlier = this.values.get(name);
    if (earlier) {
      this.scanner.fail(
        `redefinition of SSA value '%${name}'`,
        position,
        note(earlier[0].location, "previously defined here"),
      );
    }
    this.values.set(name, values);
    this.region.valueNames.push(name);
    if (this.forward.size === 0) return;
    for (const { reference, placeholder } of this.forward.get(name) ?? []) {
      placeholder.replaceUsesWith(this.resolve(reference, placeholder.type));
    }
    this.forward.delete(name);
  }

  resolve(reference: OperandRef, type: Type): Value {
    const { name, result, position } = reference;
    const values = this.values.get(name);
    if (!values) return this.placeholder(reference, type);
    const value = values[result] ?? this.scanner.fail("reference to invalid result number", position);
    if (value.type === type) return value;
    const message = `use of value '%${name}' expects different type than prior uses: '${type}' vs '${value.type}'`;
    return this.scanner.fail(message, position, note(value.location, "prior use here"));
  }

  /** The block of this name in the innermost region. It belongs to no region until its label is read. */
  block(name: string, position: number): Block {
    const entry = this.region.blocks.get(name) ?? { block: new Block(), position };
    this.region.blocks.set(name, entry);
    return entry.block;
  }

  private placeholder(reference: OperandRef, type: Type): Value {
    const placeholder = new Value(type, undefined, reference.result);
    const waiting = this.forward.get(reference.name) ?? [];
    waiting.push({ reference, placeholder });
    this.forward.set(reference.name, waiting);
    return placeholder;
  }
}
