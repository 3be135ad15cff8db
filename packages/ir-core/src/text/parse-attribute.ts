import {
  type Attributes,
  arrayAttr,
  denseArrayAttr,
  dictionaryAttr,
  stridedLayoutAttr,
  stringAttr,
  symbolRefAttr,
  typeAttr,
  unitAttr,
} from "../ir/attributes.ts";
import { type Attribute, intern, type Type } from "../ir/interned.ts";
import { DenseResourceAttr, DistinctAttr, locationAttr, TypedStringAttr } from "../ir/rare-attributes.ts";
import { DYNAMIC, f64, i1, i64, none, type Size } from "../ir/types.ts";
import { parseAffineMap, parseIntegerSet } from "./parse-affine.ts";
import { parseDense, parseElementsType, parseSparse } from "./parse-dense.ts";
import { parseDialectAttribute } from "./parse-dialect-symbol.ts";
import { isNumberType, numberOf, parseLiteral } from "./parse-number.ts";
import { atType } from "./parse-type.ts";
import type { Parser } from "./parser.ts";
import { parseResourceKey } from "./resources.ts";

export function parseDictionary(parser: Parser): Attributes {
  const entries = new Map<string, Attribute>();
  parser.list("{", "}", () => {
    const start = parser.position;
    const name = parser.at('"') ? parser.string() : parser.keyword("an attribute name");
    if (name === "") parser.fail("expected valid attribute name", start);
    if (entries.has(name)) parser.fail(`duplicate key '${name}' in dictionary attribute`, start);
    entries.set(name, parser.accept("=") ? parser.attribute() : unitAttr);
  });
  return Object.fromEntries(entries);
}

function parseDenseArray(parser: Parser): Attribute {
  const start = parser.position;
  const type = parser.type();
  if (!isNumberType(type)) parser.fail("expected integer or float type", start);
  const element = () => numberOf(parser, parseLiteral(parser), type);
  return denseArrayAttr(type, parser.accept(":") ? parser.separated(element) : []);
}

function parseStrided(parser: Parser): Attribute {
  const size = (): Size => (parser.accept(DYNAMIC) ? DYNAMIC : parser.integer());
  const strides = parser.list("[", "]", size);
  if (!parser.accept(",")) return stridedLayoutAttr(strides, 0);
  parser.expect("offset");
  parser.expect(":");
  return stridedLayoutAttr(strides, size());
}

function parseSymbolRef(parser: Parser): Attribute {
  const path = [parser.symbolName()];
  while (parser.accept("::")) path.push(parser.symbolName());
  return symbolRefAttr(...path);
}

function parseNumber(parser: Parser, knownType: Type | undefined): Attribute {
  const literal = parseLiteral(parser);
  const usualType = literal.text.includes(".") ? f64 : i64;
  return numberOf(parser, literal, knownType ?? (parser.accept(":") ? parser.type() : usualType));
}

function parseString(parser: Parser, knownType: Type | undefined): Attribute {
  const value = parser.string();
  const type = !knownType && parser.accept(":") ? parser.type() : none;
  return type === none ? stringAttr(value) : intern(new TypedStringAttr(value, type));
}

function parseDenseResource(parser: Parser, knownType: Type | undefined): Attribute {
  const key = parser.between("<", ">", () => parseResourceKey(parser));
  return intern(new DenseResourceAttr(parseElementsType(parser, knownType, { mayBeDynamic: true }), key));
}

function parseDistinct(parser: Parser): Attribute {
  const number = parser.distinctNumber(parser.between("[", "]", () => parser.integer()));
  const referenced = parser.between("<", ">", () => (parser.at(">") ? unitAttr : parser.attribute()));
  return intern(new DistinctAttr(number, referenced));
}

type ParseRest = (parser: Parser, type: Type | undefined) => Attribute;

const bracketed =
  (parseBody: (parser: Parser) => Attribute): ParseRest =>
  (parser) =>
    parser.between("<", ">", () => parseBody(parser));

/** By the keyword that starts the attribute: reads the rest. */
const KEYWORD_ATTRIBUTES: ReadonlyMap<string, ParseRest> = new Map<string, ParseRest>([
  ["unit", () => unitAttr],
  ["dense", parseDense],
  ["sparse", parseSparse],
  ["dense_resource", parseDenseResource],
  ["distinct", parseDistinct],
  ["loc", (parser) => locationAttr(parser.locations.inParentheses())],
  ["array", bracketed(parseDenseArray)],
  ["strided", bracketed(parseStrided)],
  ["affine_map", bracketed(parseAffineMap)],
  ["affine_set", bracketed(parseIntegerSet)],
]);

/** Given a type, a number or a constant tensor is not followed by one. */
export function parseAttribute(parser: Parser, type?: Type): Attribute {
  if (parser.atNumber()) return parseNumber(parser, type);
  if (parser.at('"')) return parseString(parser, type);
  if (parser.at("@")) return parseSymbolRef(parser);
  if (parser.at("[")) return arrayAttr(parser.list("[", "]", () => parseAttribute(parser)));
  if (parser.at("{")) return dictionaryAttr(parseDictionary(parser));
  if (parser.at("#")) return parseDialectAttribute(parser);
  if (parser.at("true") || parser.at("false")) return numberOf(parser, parseLiteral(parser), i1);
  const parseRest = KEYWORD_ATTRIBUTES.get(parser.peekKeyword() ?? "");
  if (!parseRest) return atType(parser) ? typeAttr(parser.type()) : parser.expected("an attribute value");
  parser.keyword();
  return parseRest(parser, type);
}
