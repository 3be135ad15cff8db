// The three ways in which MLIR stores a choice among keywords.
import { IntegerAttr, integerAttr } from "../ir/attributes.ts";
import { Attribute, intern } from "../ir/interned.ts";
import type { IntegerType } from "../ir/types.ts";
import type { Parser } from "../text/parser.ts";
import { type AttributeSpec, type AttributeSyntax, decodedAttribute } from "./attribute-specs.ts";

/** Stored as its place in `cases`, and spelled as a keyword, or as a string where `quoted`. */
export function integerEnum<const Case extends string>(
  type: IntegerType,
  cases: readonly Case[],
  { quoted = false } = {},
): AttributeSpec<Case, true> {
  const decode = ({ value }: IntegerAttr): Case => cases[Number(value)];
  const encode = (choice: Case): IntegerAttr => integerAttr(cases.indexOf(choice), type);
  return decodedAttribute(IntegerAttr, `one of ${cases.join(", ")}`, {
    accepts: (attribute) => attribute.type === type && decode(attribute) !== undefined,
    decode,
    encode,
    syntax: {
      parse: (parser) => encode(parser.choice(cases)),
      print: (attribute) => (quoted ? `"${decode(attribute as IntegerAttr)}"` : decode(attribute as IntegerAttr)),
      isNext: (parser) => cases.some((choice) => parser.at(choice)),
    },
  });
}

/** `#dialect.name<keywords>`. */
export class EnumAttr extends Attribute {
  constructor(
    readonly name: string,
    readonly keywords: readonly string[],
    /** What stands between the angle brackets. */
    readonly body: string,
  ) {
    super();
  }

  format(): string {
    return `#${this.name}<${this.body}>`;
  }
}

/** A spec that is also an entry for its dialect's list of attributes. */
export interface EnumSpec<T> extends AttributeSpec<T, true> {
  readonly name: string;
  readonly syntax: AttributeSyntax;
  /** Reads what follows the name. */
  parse(parser: Parser): Attribute;
}

function enumSpec<T>(
  name: string,
  codec: { decode(attribute: EnumAttr): T; encode(value: T): EnumAttr },
  parseBody: (parser: Parser) => T,
): EnumSpec<T> {
  const parse = (parser: Parser): Attribute => codec.encode(parser.between("<", ">", () => parseBody(parser)));
  const syntax: AttributeSyntax = {
    parse: (parser) => (parser.at("#") ? parser.attribute() : parse(parser)),
    print: (attribute) => `<${(attribute as EnumAttr).body}>`,
    isNext: (parser) => parser.at("<"),
  };
  const accepts = (attribute: EnumAttr): boolean => attribute.name === name;
  return { ...decodedAttribute(EnumAttr, `#${name} attribute`, { ...codec, accepts }), name, syntax, parse };
}

/** One keyword: `#vector.kind<add>`. */
export function keywordEnum<const Case extends string>(name: string, cases: readonly Case[]): EnumSpec<Case> {
  const codec = {
    decode: ({ body }: EnumAttr): Case => body as Case,
    encode: (choice: Case): EnumAttr => intern(new EnumAttr(name, [choice], choice)),
  };
  return enumSpec(name, codec, (parser) => parser.choice(cases));
}

/** Any number of keywords: `#arith.fastmath<nnan,ninf>`. `none` stands for none of them, and `all` for all. */
export function flagsEnum<const Flag extends string>(
  name: string,
  flags: readonly Flag[],
  { separator, all }: { separator: string; all?: string },
): EnumSpec<readonly Flag[]> {
  const encode = (chosen: readonly Flag[]): EnumAttr => {
    const ordered = flags.filter((flag) => chosen.includes(flag));
    const body = all && ordered.length === flags.length ? all : ordered.join(separator) || "none";
    return intern(new EnumAttr(name, ordered, body));
  };
  const words = ["none", ...flags, ...(all ? [all] : [])];
  return enumSpec<readonly Flag[]>(name, { decode: ({ keywords }) => keywords as Flag[], encode }, (parser) => {
    const chosen = parser.separated(() => parser.choice(words));
    return flags.filter((flag) => chosen.some((word) => word === flag || word === all));
  });
}
