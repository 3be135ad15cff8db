import type { Registry } from "../define/dialect.ts";
import type { ValueSpec } from "../define/value-specs.ts";
import type { Attributes } from "../ir/attributes.ts";
import { Block, Region } from "../ir/block.ts";
import type { Attribute, Type } from "../ir/interned.ts";
import { AliasTable } from "./alias-table.ts";
import { NameScopes, type OperandRef } from "./name-scopes.ts";
import type { OpState } from "./op-state.ts";
import { parseAttribute, parseDictionary } from "./parse-attribute.ts";
import { LocationParser, type WrittenLocation } from "./parse-location.ts";
import { parseOperation } from "./parse-operation.ts";
import { atType, parseType, parseTypeCached } from "./parse-type.ts";
import { Scanner } from "./scanner.ts";

export interface ParseOptions {
  readonly registry: Registry;
  /** The name that locations give the text. */
  readonly file?: string;
  readonly firstLine?: number;
  readonly allowUnregistered?: boolean;
}

/** A block's argument, read before its block. */
export interface Argument {
  readonly name: string;
  readonly position: number;
  readonly type: Type;
  readonly attributes?: Attributes;
  readonly location?: WrittenLocation;
}

const FLAT_DICTIONARY = /\{[^{}\n]{0,200}\}/y;
const RESULT_NUMBER = /#\d+/y;

/** What the syntax of an op, a type or an attribute is written with. */
export class Parser extends Scanner {
  readonly registry: Registry;
  readonly names = new NameScopes(this);
  readonly locations = new LocationParser(this);
  readonly aliases = new AliasTable(this);
  /** The dialect whose ops need no prefix here. */
  defaultDialect: string | undefined = "builtin";
  private readonly typesBySpelling = new Map<string, Type>();
  private readonly dictionariesBySpelling = new Map<string, Attributes>();
  private readonly distinctNumbers = new Map<number, number>();

  constructor(
    text: string,
    readonly options: ParseOptions,
  ) {
    super(text, options.file ?? "<stdin>", options.firstLine);
    this.registry = options.registry;
  }

  atType(): boolean {
    return atType(this);
  }

  type(): Type {
    // A definition has to see the aliases that it uses.
    return this.aliases.isDefining ? parseType(this) : parseTypeCached(this, this.typesBySpelling);
  }

  /** MLIR numbers distinct attributes from 0, in the order of the text. */
  distinctNumber(written: number): number {
    const number = this.distinctNumbers.get(written) ?? this.distinctNumbers.size;
    this.distinctNumbers.set(written, number);
    return number;
  }

  typeOf<T extends Type>(spec: ValueSpec<T>): T {
    const start = this.position;
    const type = this.type();
    return spec.accepts(type) ? type : this.fail(`expected ${spec.summary}, but got '${type}'`, start);
  }

  /** One type or more, with commas between. */
  types(): Type[] {
    return this.separated(() => this.type());
  }

  /** Any number of types in parentheses. */
  typeList(): Type[] {
    return this.list("(", ")", () => this.type());
  }

  /** What follows an arrow. */
  resultTypes(): Type[] {
    return this.at("(") ? this.typeList() : [this.type()];
  }

  /** An arrow and its types, if one comes next. */
  arrowTypes(): Type[] {
    return this.accept("->") ? this.resultTypes() : [];
  }

  attribute(type?: Type): Attribute {
    return parseAttribute(this, type);
  }

  /** `{a = 1}`, if one comes next. */
  dictionary(): Attributes | undefined {
    return this.at("{") ? this.rememberedDictionary() : undefined;
  }

  /** A format's `attr-dict`, or its `attr-dict-with-keyword`. */
  attributeDictionary(state: OpState, { keyword = false } = {}): void {
    if (keyword ? this.accept("attributes") : this.at("{")) state.addAttributes(this.rememberedDictionary());
  }

  operand(): OperandRef {
    const { position } = this;
    const name = this.nameAfter("%", "an SSA value such as %0");
    return { name, result: this.at("#") ? Number(this.match(RESULT_NUMBER)?.slice(1) ?? 0) : 0, position };
  }

  /** Any number of operands, with commas between. */
  operands(): OperandRef[] {
    return this.at("%") ? this.separated(() => this.operand()) : [];
  }

  /** `%name: type {attributes} loc(...)`, or without the colon and type if that is given. */
  argument(knownType?: Type, { withAttributes = false } = {}): Argument {
    const { position } = this;
    const name = this.nameAfter("%", "an argument such as %arg0");
    if (!knownType) this.expect(":");
    const type = knownType ?? this.type();
    const attributes = withAttributes ? this.dictionary() : undefined;
    return { name, position, type, attributes, location: this.locations.trailing() };
  }

  successor(): Block {
    const { position } = this;
    return this.names.block(this.nameAfter("^", "a block name such as ^bb1"), position);
  }

  /** `entryArguments` are those that the op's own syntax has named. */
  region(entryArguments: readonly Argument[] = []): Region {
    const region = new Region();
    const parseBlocks = (): void => {
      if (entryArguments.length > 0 && this.at("^")) this.fail("invalid block name in region with named arguments");
      if (entryArguments.length > 0 || !(this.at("^") || this.at("}"))) this.fill(region, new Block(), entryArguments);
      while (this.at("^")) this.labelledBlock(region);
    };
    this.between("{", "}", () => this.names.inRegion(parseBlocks));
    return region;
  }

  /** Like types, a few dictionaries are spelled very many times. */
  private rememberedDictionary(): Attributes {
    const spelling = this.aliases.isDefining ? undefined : this.peek(FLAT_DICTIONARY);
    if (spelling === undefined) return parseDictionary(this);
    const end = this.position + spelling.length;
    const known = this.dictionariesBySpelling.get(spelling);
    if (known) this.advanceTo(end);
    const entries = known ?? parseDictionary(this);
    if (!known && this.wordEnd === end) this.dictionariesBySpelling.set(spelling, entries);
    return entries;
  }

  private labelledBlock(region: Region): void {
    const start = this.position;
    const block = this.successor();
    if (block.region) this.fail("redefinition of block", start);
    const blockArguments = this.at("(") ? this.list("(", ")", () => this.argument()) : [];
    this.expect(":");
    this.fill(region, block, blockArguments);
  }

  private fill(region: Region, block: Block, blockArguments: readonly Argument[]): void {
    region.insert(block);
    for (const { name, position, type, location } of blockArguments) {
      const value = block.addArgument(type, this.locate(position));
      if (value.argument) this.locations.apply(location, value.argument);
      this.names.define(name, [value], position);
    }
    while (!this.at("}") && !this.at("^")) block.insert(parseOperation(this));
  }
}
