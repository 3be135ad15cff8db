import { type AttributeSpec, decodedAttribute } from "../../define/attribute-specs.ts";
import type { NamedSyntax } from "../../define/dialect.ts";
import { keywordEnum } from "../../define/enums.ts";
import { Attribute, intern, type Show } from "../../ir/interned.ts";
import { KeywordType } from "../../ir/types.ts";
import type { Parser } from "../../text/parser.ts";

/** Stands for work that has been started and may not be finished. */
export const asyncToken = intern(new KeywordType("!gpu.async.token"));

export const addressSpace = keywordEnum("gpu.address_space", ["global", "workgroup", "private"]);

const DIMENSIONS = ["x", "y", "z"] as const;
export type Dimension = (typeof DIMENSIONS)[number];

class DimensionAttr extends Attribute {
  constructor(readonly dimension: Dimension) {
    super();
  }

  format(): string {
    return `#gpu<dim ${this.dimension}>`;
  }
}

const dimensionAttr = (choice: Dimension): DimensionAttr => intern(new DimensionAttr(choice));
const parseDimension = (parser: Parser): Attribute => dimensionAttr(parser.choice(DIMENSIONS));

export const dimension: AttributeSpec<Dimension, true> = decodedAttribute(DimensionAttr, "one of x, y, z", {
  decode: (attribute) => attribute.dimension,
  encode: dimensionAttr,
  // MLIR keeps the space that follows `dim` in the full spelling.
  syntax: { parse: parseDimension, print: (attribute) => ` ${(attribute as DimensionAttr).dimension}` },
});

/** Which of a module's compiled objects is embedded: the one with this index or target, or else the first. */
class SelectObjectAttr extends Attribute {
  constructor(readonly target: Attribute | undefined) {
    super();
  }

  format(show: Show): string {
    return `#gpu.select_object${this.target ? `<${show(this.target)}>` : ""}`;
  }
}

export const ATTRIBUTES: readonly NamedSyntax<Attribute>[] = [
  addressSpace,
  {
    name: "gpu",
    parse: (parser) =>
      parser.between("<", ">", () => {
        parser.expect("dim");
        return parseDimension(parser);
      }),
  },
  {
    name: "gpu.select_object",
    parse: (parser) =>
      intern(new SelectObjectAttr(parser.at("<") ? parser.between("<", ">", () => parser.attribute()) : undefined)),
  },
];
