// What an op's attributes may be, what a pass sees of them, and how a custom form spells them.
import { AffineMap, IntegerSet } from "../ir/affine-map.ts";
import {
  ArrayAttr,
  arrayAttr,
  boolAttr,
  DenseArrayAttr,
  denseArrayAttr,
  FloatAttr,
  floatAttr,
  IntegerAttr,
  integerAttr,
  StringAttr,
  SymbolRefAttr,
  stringAttr,
  symbolRefAttr,
  TypeAttr,
  typeAttr,
  unitAttr,
} from "../ir/attributes.ts";
import { DenseElementsAttr } from "../ir/dense.ts";
import { Attribute, type Show, Type } from "../ir/interned.ts";
import { symbolName } from "../ir/spelling.ts";
import { type FloatType, type IndexType, type IntegerType, i1 } from "../ir/types.ts";
import type { Parser } from "../text/parser.ts";
import { anyType, type ValueSpec } from "./value-specs.ts";

/** A custom form's spelling of an attribute, where that is shorter than its own. */
export interface AttributeSyntax {
  parse(parser: Parser): Attribute;
  print(attribute: Attribute, show: Show): string;
  /** Whether one comes next. Needed to open an optional group. */
  isNext?(parser: Parser): boolean;
}

/** Passes read and write the attribute as a `T`. */
export interface AttributeSpec<T = unknown, Required extends boolean = boolean> {
  readonly summary: string;
  readonly required: Required;
  accepts(attribute: Attribute): boolean;
  decode(attribute: Attribute): T;
  /** Undefined leaves it out. */
  encode(value: T): Attribute | undefined;
  /** What is read when it is absent. */
  readonly absent?: T;
  /** Custom forms leave the attribute out when it equals this. */
  readonly usual?: Attribute;
  /** Whether `usual` is stored on an op that is made without the attribute. */
  readonly storesUsual?: boolean;
  /** Whether the generic form has it among the discardable attributes, not the properties. */
  readonly isDiscardable?: boolean;
  readonly syntax?: AttributeSyntax;
}

type Class<T> = abstract new (...args: never[]) => T;

/** Attributes of one class that pass `accepts`, which passes see as plain values. */
export function decodedAttribute<A extends Attribute, T>(
  kind: Class<A>,
  summary: string,
  codec: { accepts?(attribute: A): boolean; decode(attribute: A): T; encode(value: T): A; syntax?: AttributeSyntax },
): AttributeSpec<T, true> {
  const accepts = (attribute: Attribute): boolean => attribute instanceof kind && (codec.accepts?.(attribute) ?? true);
  return { ...codec, summary, required: true, accepts };
}

/** Attributes of one class, which passes see as they are. */
export const attributeOf = <A extends Attribute>(kind: Class<A>, summary: string): AttributeSpec<A, true> =>
  decodedAttribute(kind, summary, { decode: (attribute) => attribute, encode: (attribute) => attribute });

export const optional = <T>(spec: AttributeSpec<T, true>): AttributeSpec<T | undefined, false> => ({
  ...spec,
  required: false,
  encode: (value) => (value === undefined ? undefined : spec.encode(value)),
});

/** With `stored`, the generic form shows the default, as it does for MLIR's `DefaultValuedAttr`. */
export function withDefault<T>(
  spec: AttributeSpec<T, true>,
  value: T,
  { stored = true } = {},
): AttributeSpec<T, false> {
  return { ...spec, required: false, absent: value, usual: spec.encode(value), storesUsual: stored };
}

export const discardable = <T, R extends boolean>(spec: AttributeSpec<T, R>): AttributeSpec<T, R> => ({
  ...spec,
  isDiscardable: true,
});

/** For code that runs before the op is verified. */
export const tryDecode = <T>(spec: AttributeSpec<T>, attribute: Attribute | undefined): T | undefined =>
  attribute && spec.accepts(attribute) ? spec.decode(attribute) : undefined;

/** The type of a number or a constant tensor. */
export function typeOfAttribute(attribute: Attribute): Type | undefined {
  return "type" in attribute && attribute.type instanceof Type ? attribute.type : undefined;
}

export const anyAttribute = attributeOf(Attribute, "any attribute");
export const affineMapAttribute = attributeOf(AffineMap, "affine map attribute");
export const integerSetAttribute = attributeOf(IntegerSet, "integer set attribute");
export const denseAttribute = attributeOf(DenseElementsAttr, "dense elements attribute");

export const typedAttribute = decodedAttribute(Attribute, "typed attribute", {
  accepts: (attribute) => typeOfAttribute(attribute) !== undefined,
  decode: (attribute) => attribute,
  encode: (attribute) => attribute,
});

/** A unit attribute, there or not. */
export const flagAttribute: AttributeSpec<boolean, false> = {
  summary: "unit attribute",
  required: false,
  absent: false,
  accepts: (attribute) => attribute === unitAttr,
  decode: () => true,
  encode: (value) => (value ? unitAttr : undefined),
};

export const boolAttribute = decodedAttribute(IntegerAttr, "bool attribute", {
  accepts: ({ type }) => type === i1,
  decode: ({ value }) => value !== 0n,
  encode: boolAttr,
});

const bareNumber = (type: Type): AttributeSyntax => ({
  parse: (parser) => parser.attribute(type),
  print: (attribute) => (attribute as IntegerAttr | FloatAttr).literal,
  isNext: (parser) => parser.atNumber(),
});

export const integerAttribute = (type: IntegerType | IndexType): AttributeSpec<number, true> =>
  decodedAttribute(IntegerAttr, `${type} attribute`, {
    accepts: (attribute) => attribute.type === type,
    decode: ({ value }) => Number(value),
    encode: (value) => integerAttr(value, type),
    syntax: bareNumber(type),
  });

export const floatAttribute = (type: FloatType): AttributeSpec<number, true> =>
  decodedAttribute(FloatAttr, `${type} attribute`, {
    accepts: (attribute) => attribute.type === type,
    decode: ({ value }) => value,
    encode: (value) => floatAttr(value, type),
    syntax: bareNumber(type),
  });

export const stringAttribute = decodedAttribute(StringAttr, "string attribute", {
  decode: ({ value }) => value,
  encode: stringAttr,
  syntax: { parse: (parser) => stringAttr(parser.string()), print: String, isNext: (parser) => parser.at('"') },
});

export const stringChoiceAttribute = <const Choice extends string>(...choices: Choice[]): AttributeSpec<Choice, true> =>
  decodedAttribute<StringAttr, Choice>(StringAttr, `one of ${choices.map((choice) => `"${choice}"`).join(", ")}`, {
    accepts: ({ value }) => choices.includes(value as Choice),
    decode: ({ value }) => value as Choice,
    encode: stringAttr,
  });

/** The name that an op gives itself: a string, spelled `@name`. */
export const symbolNameAttribute: AttributeSpec<string, true> = {
  ...stringAttribute,
  syntax: {
    parse: (parser) => stringAttr(parser.symbolName()),
    print: (attribute) => symbolName((attribute as StringAttr).value),
    isNext: (parser) => parser.at("@"),
  },
};

export const symbolRefAttribute = decodedAttribute(SymbolRefAttr, "flat symbol reference attribute", {
  accepts: ({ path }) => path.length === 1,
  decode: ({ path }) => path[0],
  encode: (name) => symbolRefAttr(name),
  syntax: { parse: (parser) => parser.attribute(), print: String, isNext: (parser) => parser.at("@") },
});

export const typeAttribute = <T extends Type = Type>(spec = anyType as ValueSpec<T>): AttributeSpec<T, true> =>
  decodedAttribute<TypeAttr, T>(TypeAttr, `type attribute of ${spec.summary}`, {
    accepts: ({ value }) => spec.accepts(value),
    decode: ({ value }) => value as T,
    encode: typeAttr,
  });

/** `array<i64: 1, 2>`, which custom forms spell `[1, 2]`. */
export const integerArrayAttribute = (type: IntegerType): AttributeSpec<readonly number[], true> =>
  decodedAttribute<DenseArrayAttr, readonly number[]>(DenseArrayAttr, `${type} dense array attribute`, {
    accepts: ({ elementType }) => elementType === type,
    decode: ({ numbers }) => numbers,
    encode: (numbers) => denseArrayAttr(type, numbers),
    syntax: {
      parse: (parser) =>
        denseArrayAttr(
          type,
          parser.list("[", "]", () => parser.integer()),
        ),
      print: (attribute) => `[${(attribute as DenseArrayAttr).numbers.join(", ")}]`,
      isNext: (parser) => parser.at("["),
    },
  });

export const arrayAttribute = <T>(element: AttributeSpec<T, true>): AttributeSpec<readonly T[], true> =>
  decodedAttribute<ArrayAttr, readonly T[]>(ArrayAttr, `array of ${element.summary}`, {
    accepts: ({ elements }) => elements.every((each) => element.accepts(each)),
    decode: ({ elements }) => elements.map((each) => element.decode(each)),
    encode: (values) => arrayAttr(values.flatMap((value) => element.encode(value) ?? [])),
  });
