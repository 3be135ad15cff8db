import { SEGMENT_SIZES, UNDECLARED_PROPERTIES } from "../define/op.ts";
import { type Attributes, DictionaryAttr, formatDictionary } from "../ir/attributes.ts";
import { Block, type Region } from "../ir/block.ts";
import type { ElementsAttr } from "../ir/dense.ts";
import type { Interned, Show, Type } from "../ir/interned.ts";
import { formatLocation } from "../ir/location.ts";
import type { Operation } from "../ir/operation.ts";
import { quote } from "../ir/spelling.ts";
import { formatResults, formatSignature } from "../ir/types.ts";
import { typesOf, Value } from "../ir/value.ts";
import { syntaxOf } from "./assembly-format.ts";
import { AttributeAliases } from "./attribute-aliases.ts";
import { extrasAround } from "./file-extras.ts";
import { LocationAliases } from "./print-location.ts";
import { formatResources } from "./resources.ts";
import { ValueNames } from "./value-names.ts";

export interface PrintOptions {
  readonly generic?: boolean;
  readonly debugInfo?: boolean;
  /** Spells everything where it is used, with no aliases. */
  readonly localScope?: boolean;
  /** A constant of more elements than this, unless they are all equal, is printed without them. */
  readonly elideElementsLargerThan?: number;
  /** Text to put before each op, by which a viewer can find it. */
  readonly mark?: (op: Operation) => string;
}

/** A list is printed with commas between. */
export type Printable = string | number | Value | Block | Interned | readonly Printable[];

const PAGE_LENGTH = 8192;

/** What the syntax of an op is written with. Methods that give text leave the printing of it to the caller. */
export class Printer {
  readonly show: Show;
  /** The text before `text`. Pieces joined by `+` all stay in memory, so they are made one string a page at a time. */
  private pages: string[] = [];
  private text = "";
  private indentation = "";
  private defaultDialect: string | undefined = "builtin";
  private readonly names: ValueNames;
  private readonly aliases: AttributeAliases;
  private readonly locations: LocationAliases | undefined;

  constructor(
    private readonly root: Operation,
    private readonly options: PrintOptions,
  ) {
    const extras = extrasAround(root);
    this.aliases = new AttributeAliases(extras, options);
    this.show = this.aliases.show;
    this.names = new ValueNames(root, options.generic ?? false);
    this.locations =
      options.debugInfo && !options.localScope
        ? new LocationAliases(root, this.aliases, extras.keptAliases)
        : undefined;
  }

  /** The root op, between the definitions of its aliases. */
  document(): string {
    this.operation(this.root);
    if (this.aliases.renumber()) {
      this.take();
      this.operation(this.root);
    }
    const [early = [], late = []] = [this.locations?.definitions("early"), this.locations?.definitions("late")];
    const after = late.map(({ name, text }) => `${name} = ${text}\n`).join("");
    const text = `${this.aliases.definitions(early)}${this.take()}\n${after}`;
    return this.options.localScope ? text : text + formatResources(extrasAround(this.root).resources, text);
  }

  write(text: string): void {
    this.text += text;
  }

  /** A template tag: printer.print` ${value} : ${value.type}`. */
  print(fixed: TemplateStringsArray, ...parts: Printable[]): void {
    this.text += fixed[0];
    for (let i = 0; i < parts.length; i++) this.text += this.spell(parts[i]) + fixed[i + 1];
  }

  spell(part: Printable): string {
    if (typeof part !== "object") return String(part);
    if (Array.isArray(part)) {
      let text = part.length > 0 ? this.spell(part[0]) : "";
      for (let i = 1; i < part.length; i++) text += `, ${this.spell(part[i])}`;
      return text;
    }
    if (part instanceof Value) return this.names.value(part);
    return part instanceof Block ? `^bb${this.names.blockNumber(part)}` : this.show(part as Interned);
  }

  /** `dense<...>`, for an op that spells the type elsewhere. */
  withoutType(elements: ElementsAttr): string {
    return this.show(elements).slice(0, -` : ${this.show(elements.type)}`.length);
  }

  /** ` -> T`, or nothing for no types. */
  arrowTypes(types: readonly Type[]): string {
    return types.length > 0 ? ` -> ${formatResults(types, this.show)}` : "";
  }

  /** ` {a = 1}`, or nothing for no entries. */
  dictionary(entries: Attributes, names: readonly string[] = Object.keys(entries)): string {
    return names.length > 0 ? ` ${formatDictionary(entries, names, this.show)}` : "";
  }

  /** A format's `attr-dict`: all but the `elided`, those that have their usual value, and the segment sizes. */
  attributeDictionary(
    op: Operation,
    elided: readonly string[] = [],
    { keyword = false, withUsual = false } = {},
  ): string {
    const { attributes, definition } = op;
    const shown: string[] = [];
    for (const name in attributes) {
      const isImplied =
        name === SEGMENT_SIZES
          ? definition.storesSegmentSizes
          : !withUsual && definition.attributes.get(name)?.usual === attributes[name];
      if (!isImplied && name !== UNDECLARED_PROPERTIES && !elided.includes(name)) shown.push(name);
    }
    return (keyword && shown.length > 0 ? " attributes" : "") + this.dictionary(attributes, shown);
  }

  /** `%arg0: type {attributes} loc(...)`. */
  argument(value: Value, { withType = true, attributes = {} as Attributes } = {}): string {
    const location = this.options.debugInfo
      ? ` loc(${formatLocation(value.location, this.show, this.locations?.nameOf)})`
      : "";
    return this.spell(value) + (withType ? `: ${this.show(value.type)}` : "") + this.dictionary(attributes) + location;
  }

  newline(): void {
    if (this.text.length < PAGE_LENGTH) this.text += `\n${this.indentation}`;
    else {
      this.pages.push([this.text, "\n"].join(""));
      this.text = this.indentation;
    }
  }

  /** Leave out the `entryArguments` that the op's own syntax has named. An implicit terminator is left out unless asked for. */
  region(region: Region, { entryArguments = true, terminators = false, generic = false } = {}): void {
    const outer = this.defaultDialect;
    const { defaultDialect, implicitTerminator } = region.owner?.definition.spec ?? {};
    this.defaultDialect = defaultDialect;
    this.text += "{";
    for (let block = region.first; block; block = block.next) {
      if (block.previous || (entryArguments && block.arguments.length > 0) || (generic && !block.first))
        this.label(block);
      this.indentation += "  ";
      for (let op = block.first; op; op = op.next) {
        const isImplicit = op.name === implicitTerminator && op.uses.length + Object.keys(op.attributes).length === 0;
        if (isImplicit && !terminators && !generic) continue;
        this.newline();
        this.operation(op);
      }
      this.indentation = this.indentation.slice(2);
    }
    this.newline();
    this.text += "}";
    this.defaultDialect = outer;
  }

  /** All that has been written, which is then forgotten. */
  private take(): string {
    const text = this.pages.join("") + this.text;
    this.pages = [];
    this.text = "";
    return text;
  }

  private label(block: Block): void {
    this.newline();
    this.print`${block}`;
    if (block.arguments.length > 0) this.print`(${block.arguments.map((argument) => this.argument(argument))})`;
    this.text += ":";
    const sources = block.predecessors.sort((a, b) => this.names.blockNumber(a) - this.names.blockNumber(b));
    if (sources.length > 0) this.print`  // ${sources.length > 1 ? `${sources.length} preds` : "pred"}: ${sources}`;
    else if (block.previous) this.text += "  // no predecessors";
  }

  private operation(op: Operation): void {
    const { definition, name } = op;
    if (this.options.mark) this.text += this.options.mark(op);
    if (op.results.length > 0) this.text += `${this.names.results(op)} = `;
    const syntax = this.options.generic ? undefined : syntaxOf(definition);
    if (syntax) {
      const { dialect } = definition;
      const needsNoPrefix = dialect === this.defaultDialect && name.lastIndexOf(".") === dialect.length;
      this.text += needsNoPrefix ? name.slice(dialect.length + 1) : name;
      syntax.print(this, definition.view(op));
    } else this.genericForm(op);
    if (this.options.debugInfo) {
      this.text += ` loc(${this.locations?.nameOf(op.location) ?? formatLocation(op.location, this.show)})`;
    }
  }

  /** Aliases are numbered as MLIR meets them: in the regions, then the types, then the attributes. */
  private genericForm(op: Operation): void {
    const { attributes, definition, operands, successors } = op;
    const { pages, text } = this;
    this.pages = [];
    this.text = "";
    for (const [i, region] of op.regions.entries()) {
      this.text += i === 0 ? " (" : ", ";
      this.region(region, { generic: true });
    }
    const regions = op.regions.length > 0 ? `${this.take()})` : "";
    const signature = formatSignature(typesOf(operands), typesOf(op.results), this.show);
    const { [UNDECLARED_PROPERTIES]: undeclared, ...named } = attributes;
    const names = Object.keys(named);
    const extra = undeclared instanceof DictionaryAttr ? undeclared.entries : undefined;
    const all = extra ? { ...extra, ...named } : named;
    for (const name of Object.keys(all).sort()) this.show(all[name]);
    const isProperty = (name: string): boolean =>
      definition.isRegistered && (definition.isProperty(name) || extra?.[name] !== undefined);
    const properties =
      undeclared && !definition.isRegistered
        ? this.show(undeclared)
        : this.dictionary(attributes, names.filter(isProperty)).trimStart();
    const discardable = names.filter((name) => !isProperty(name));
    this.pages = pages;
    this.text = text;
    this.print`${quote(op.name)}(${operands})`;
    if (successors.length > 0) this.print`[${successors}]`;
    this.print`${properties && ` <${properties}>`}${regions}${this.dictionary(attributes, discardable)} : ${signature}`;
  }
}

/** MLIR's text for an op that has been verified, or in the generic form for any op. */
export const printOp = (op: Operation, options: PrintOptions = {}): string => new Printer(op, options).document();
