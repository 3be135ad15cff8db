// Builtin attributes that no op here computes with, and that only have to be carried from input to output.
import { unitAttr } from "./attributes.ts";
import { type DenseElementsAttr, ElementsAttr, MOST_DECIMAL_ELEMENTS, nestLiterals } from "./dense.ts";
import { Attribute, intern, type Show, type Type } from "./interned.ts";
import { formatLocation, type Location } from "./location.ts";
import { hexDigits, keywordOrString, quote } from "./spelling.ts";
import type { ShapedType } from "./types.ts";

export class TypedStringAttr extends Attribute {
  constructor(
    readonly value: string,
    readonly type: Type,
  ) {
    super();
  }

  format(show: Show): string {
    return `${quote(this.value)} : ${show(this.type)}`;
  }
}

/** Differs from every attribute of another number, whatever the two hold. */
export class DistinctAttr extends Attribute {
  constructor(
    readonly number: number,
    readonly referenced: Attribute,
  ) {
    super();
  }

  override get aliasPrefix(): string | undefined {
    return this.referenced === unitAttr ? undefined : "distinct";
  }

  format(show: Show): string {
    return `distinct[${this.number}]<${this.referenced === unitAttr ? "" : show(this.referenced)}>`;
  }
}

export class LocationAttr extends Attribute {
  constructor(readonly location: Location) {
    super();
  }

  override get aliasPrefix(): string {
    return "loc";
  }

  format(show: Show): string {
    const inner = (child: Location): string => show(locationAttr(child)).replace(/^loc\((.*)\)$/s, "$1");
    return `loc(${formatLocation(this.location, show, inner)})`;
  }
}

const locationAttrs = new WeakMap<Location, LocationAttr>();

export function locationAttr(location: Location): LocationAttr {
  // There is one of these to an op, too many for a weak map.
  if (location.kind === "file")
    return intern(new LocationAttr(location), `loc ${location.line}:${location.column} ${location.file}`);
  const attribute = locationAttrs.get(location) ?? intern(new LocationAttr(location));
  locationAttrs.set(location, attribute);
  return attribute;
}

export class DenseComplexAttr extends ElementsAttr {
  /** `parts` has the real and the imaginary part of each element, or of one for all. */
  constructor(
    type: ShapedType,
    readonly parts: DenseElementsAttr,
  ) {
    super(type);
  }

  override get isSplat(): boolean {
    return this.parts.length === 2;
  }

  get literal(): string {
    const { parts } = this;
    if (parts.length > 2 * MOST_DECIMAL_ELEMENTS) return `"0x${hexDigits(parts.allBytes())}"`;
    const pair = (i: number): string => `(${parts.element(2 * i).literal},${parts.element(2 * i + 1).literal})`;
    const pairs = Array.from({ length: parts.length / 2 }, (_, i) => pair(i));
    return this.isSplat ? pairs[0] : nestLiterals(pairs, this.type.shape);
  }
}

export class DenseStringAttr extends ElementsAttr {
  /** `values` has every element, or one for all. */
  constructor(
    type: ShapedType,
    readonly values: readonly string[],
  ) {
    super(type);
  }

  override get isSplat(): boolean {
    return this.values.length === 1;
  }

  get literal(): string {
    return this.isSplat ? quote(this.values[0]) : nestLiterals(this.values.map(quote), this.type.shape);
  }
}

export class SparseElementsAttr extends ElementsAttr {
  override readonly keyword = "sparse";

  constructor(
    type: ShapedType,
    readonly indices: DenseElementsAttr,
    readonly values: ElementsAttr,
  ) {
    super(type);
  }

  override get listedLength(): number {
    return Math.max(this.indices.listedLength, this.values.listedLength);
  }

  get literal(): string {
    return this.indices.length === 0 ? "" : `${this.indices.decimalLiteral}, ${this.values.literal}`;
  }
}

/** Its bytes are in the file's `{-# ... #-}` section, if they are anywhere. */
export class DenseResourceAttr extends ElementsAttr {
  override readonly keyword = "dense_resource";

  constructor(
    type: ShapedType,
    readonly key: string,
  ) {
    super(type);
  }

  override get listedLength(): number {
    return 0;
  }

  get literal(): string {
    return keywordOrString(this.key);
  }
}
