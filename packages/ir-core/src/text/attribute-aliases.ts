import { ElementsAttr } from "../ir/dense.ts";
import { fail } from "../ir/diagnostic.ts";
import type { Interned, Show } from "../ir/interned.ts";
import { Type } from "../ir/interned.ts";
import { AliasUse, isOpaque } from "../ir/opaque.ts";
import { DenseResourceAttr, LocationAttr } from "../ir/rare-attributes.ts";
import type { FileExtras } from "./file-extras.ts";
import type { PrintOptions } from "./printer.ts";

/** A line above the module. */
export interface AliasDefinition {
  readonly name: string;
  readonly text: string;
  /** 1 for one that uses no other alias. */
  readonly depth: number;
}

interface Spelling {
  readonly text: string;
  /** How deep below it an alias lies, its own counting as 1; 0 if there is none. */
  readonly depth: number;
  /** The last place in the input of any alias in it. */
  readonly place: number;
}

interface Alias extends AliasDefinition, Spelling {
  readonly part: Interned;
}

const LONGEST_LOCAL_SPELLING = 2 ** 27;

const stemOf = (name: string): string => name.replace(/\d+$/, "");

/** MLIR's order: the flattest first, then types before attributes, then by name. */
function inMlirOrder(a: AliasDefinition, b: AliasDefinition): number {
  const [left, right] = [stemOf(a.name), stemOf(b.name)];
  return a.depth - b.depth || Number(left > right) - Number(left < right);
}

/** Spells types and attributes, and gives a name such as `#map1` to each that asks for one. */
export class AttributeAliases {
  private readonly spellings = new Map<Interned, Spelling>();
  private readonly names = new Map<Interned, string>();
  private readonly counts = new Map<string, number>();
  private readonly places = new Map<Interned, number>();
  private aliases: Alias[] = [];

  constructor(
    private readonly extras: FileExtras,
    private readonly options: PrintOptions,
  ) {
    for (const [name, part] of extras.aliases) {
      if (!this.places.has(part)) this.places.set(part, this.places.size);
      const staysNamed = extras.keptAliases.has(name) && (isOpaque(part) || this.prefixOf(part));
      if (staysNamed && !this.names.has(part)) this.names.set(part, name);
    }
  }

  readonly show: Show = (part) => this.spell(part).text;

  depthOf(part: Interned): number {
    return this.spell(part).depth;
  }

  /** MLIR numbers aliases in its own order, known only at the end. True if all has to be spelled again for that. */
  renumber(): boolean {
    const numbered = this.aliases.filter(({ name }) => !this.extras.keptAliases.has(name)).sort(inMlirOrder);
    this.counts.clear();
    for (const { part, name } of numbered) this.names.set(part, this.freshName(stemOf(name)));
    if (numbered.every(({ part, name }) => this.names.get(part) === name)) return false;
    this.spellings.clear();
    this.aliases = [];
    return true;
  }

  /** The lines that define the names given out so far, and `others`. */
  definitions(others: readonly AliasDefinition[]): string {
    // How deep an unknown dialect nests its parts cannot be seen, but the input had them in order.
    const followsInput = others.length === 0 && this.aliases.some(({ name }) => this.extras.keptAliases.has(name));
    const ordered = followsInput
      ? this.aliases.toSorted((a, b) => a.place - b.place)
      : [...this.aliases, ...others].sort(inMlirOrder);
    return ordered.map(({ name, text }) => `${name} = ${text}\n`).join("");
  }

  private spell(part: Interned): Spelling {
    const known = this.spellings.get(part);
    if (known) return known;
    const spelling = part instanceof AliasUse ? this.spellUse(part) : this.spellNew(part);
    this.spellings.set(part, spelling);
    return spelling;
  }

  private spellUse(use: AliasUse): Spelling {
    const target = this.spell(use.target);
    return this.options.localScope || target.text === use.name ? target : this.define(use, use.name, target);
  }

  private spellNew(part: Interned): Spelling {
    const { elideElementsLargerThan = Infinity, localScope } = this.options;
    const isElided = part instanceof ElementsAttr && part.listedLength > elideElementsLargerThan;
    let [depth, length, place] = [0, 0, this.places.get(part) ?? 0];
    const text = (isElided ? new DenseResourceAttr(part.type, "__elided__") : part).format((child) => {
      const inner = this.spell(child);
      depth = Math.max(depth, inner.depth && inner.depth + 1);
      place = Math.max(place, inner.place);
      length += inner.text.length;
      if (localScope && length > LONGEST_LOCAL_SPELLING)
        fail(undefined, "an attribute is too long without its aliases");
      return inner.text;
    });
    const prefix = this.prefixOf(part);
    const name = localScope ? undefined : (this.names.get(part) ?? (prefix && this.freshName(prefix)));
    return name ? this.define(part, name, { text, depth: depth || 1, place }) : { text, depth, place };
  }

  private define(part: Interned, name: string, { text, depth, place }: Spelling): Spelling {
    const own = part instanceof AliasUse ? depth + 1 : depth;
    this.aliases.push({ part, name, text, depth: own, place });
    return { text: name, depth: own, place };
  }

  /** With debug information, the names `#loc` belong to the locations of ops. */
  private prefixOf(part: Interned): string | undefined {
    if (!part.aliasPrefix || (part instanceof LocationAttr && this.options.debugInfo)) return undefined;
    return (part instanceof Type ? "!" : "#") + part.aliasPrefix;
  }

  private freshName(prefix: string): string {
    for (let count = this.counts.get(prefix) ?? 0; ; count++) {
      const name = `${prefix}${count || ""}`;
      this.counts.set(prefix, count + 1);
      if (!this.extras.keptAliases.has(name)) return name;
    }
  }
}
