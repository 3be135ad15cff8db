/** Spells a type or attribute that stands inside another, so that a printer can put an alias in its place. */
export type Show = (part: Interned) => string;

let nextId = 0;

/** An immutable value of which only one copy exists, so that `===` compares it. */
export abstract class Interned {
  readonly id: number = nextId++;
  private text: string | undefined;

  /** The MLIR text, with each nested type or attribute spelled by `show`. */
  abstract format(show: Show): string;

  /** A printer hoists those that have one to `#prefix = ...` or `!prefix = ...` lines. */
  get aliasPrefix(): string | undefined {
    return undefined;
  }

  toString(): string {
    this.text ??= this.format(String);
    return this.text;
  }
}

export abstract class Type extends Interned {
  declare private readonly brand: "type";

  /** For a dialect's type that has a vector type of its own: what `vector<LENGTHxTHIS>` stands for. */
  inVector?(length: number): Type;
}

export abstract class Attribute extends Interned {
  declare private readonly brand: "attribute";
}

const types = new Map<string, Interned>();
const attributes = new Map<string, Interned>();

const showId: Show = (part) => `\0${part.id}`;

/** The one copy of `candidate`. Pass a `key` where one is cheaper to make than the text. */
export function intern<T extends Interned>(candidate: T, key: string = candidate.format(showId)): T {
  const table = candidate instanceof Type ? types : attributes;
  const known = table.get(key);
  if (known) return known as T;
  table.set(key, candidate);
  return candidate;
}
