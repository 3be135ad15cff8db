import { Attribute, type Interned, type Show } from "../ir/interned.ts";

/** Spells types and attributes, and gives a name such as `#map1` to each that asks for one. */
export class AttributeAliases {
  private readonly spellings = new Map<Interned, string>();
  private readonly definitionsByPrefix = new Map<string, string[]>();

  readonly show: Show = (part) => {
    let spelling = this.spellings.get(part);
    if (spelling !== undefined) return spelling;
    spelling = part.format(this.show);
    if (part instanceof Attribute && part.aliasPrefix) spelling = this.define(part.aliasPrefix, spelling);
    this.spellings.set(part, spelling);
    return spelling;
  };

  /** The lines that define the names given out so far. */
  definitions(): string {
    const prefixes = [...this.definitionsByPrefix.keys()].sort();
    return prefixes.flatMap((prefix) => this.definitionsByPrefix.get(prefix)).join("");
  }

  private define(prefix: string, text: string): string {
    const lines = this.definitionsByPrefix.get(prefix) ?? [];
    const name = `#${prefix}${lines.length || ""}`;
    lines.push(`${name} = ${text}\n`);
    this.definitionsByPrefix.set(prefix, lines);
    return name;
  }
}
