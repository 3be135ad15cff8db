import { AffineMap, affineMap, identityMap } from "../ir/affine-map.ts";
import { IntegerAttr, StridedLayoutAttr } from "../ir/attributes.ts";
import { type Attribute, intern, type Type } from "../ir/interned.ts";
import { OpaqueAttr, OpaqueType } from "../ir/opaque.ts";
import {
  ComplexType,
  DYNAMIC,
  FloatType,
  functionType,
  IndexType,
  IntegerType,
  integerType,
  isStatic,
  KEYWORD_TYPES,
  memrefType,
  type Shape,
  type Signedness,
  type Size,
  TupleType,
  tensorType,
  unrankedMemRefType,
  unrankedTensorType,
  vectorType,
} from "../ir/types.ts";
import { parseDialectType } from "./parse-dialect-symbol.ts";
import type { Parser } from "./parser.ts";

const INTEGER_TYPE = /^(i|si|ui)(\d+)$/;
const WIDEST_INTEGER = 2 ** 24 - 1;
const SIZE = /\d+|\?/y;
const TIMES = /x/y;

function parseSize(parser: Parser): Size | undefined {
  const start = parser.position;
  const word = parser.match(SIZE);
  if (word === undefined || word === DYNAMIC) return word;
  return Number.isSafeInteger(Number(word))
    ? Number(word)
    : parser.fail("invalid dimension: the limit here is 2^53", start);
}

function expectTimes(parser: Parser): void {
  if (!parser.match(TIMES)) parser.expected("'x' in dimension list");
}

/** Sizes that each end in `x`. */
export function parseShape(parser: Parser): Size[] {
  const shape: Size[] = [];
  for (let size = parseSize(parser); size !== undefined; size = parseSize(parser)) {
    shape.push(size);
    expectTimes(parser);
  }
  return shape;
}

function parseShapeOrUnranked(parser: Parser): Shape | undefined {
  if (!parser.accept("*")) return parseShape(parser);
  expectTimes(parser);
  return undefined;
}

function parseTensor(parser: Parser): Type {
  const shape = parseShapeOrUnranked(parser);
  const element = parser.type();
  if (!shape) return unrankedTensorType(element);
  return tensorType(shape, element, parser.accept(",") ? parser.attribute() : undefined);
}

function layoutRank(attribute: Attribute | undefined): number | undefined {
  if (attribute instanceof StridedLayoutAttr) return attribute.strides.length;
  return attribute instanceof AffineMap ? attribute.dims : undefined;
}

/** Symbols that a map does not use make no difference. */
const isIdentity = (layout: Attribute | undefined): boolean =>
  layout instanceof AffineMap && affineMap(layout.dims, 0, layout.results) === identityMap(layout.dims);

function parseMemRef(parser: Parser): Type {
  const start = parser.position;
  const shape = parseShapeOrUnranked(parser);
  const element = parser.type();
  const tail = parser.accept(",") ? parser.separated(() => parser.attribute()) : [];
  const hasLayout = layoutRank(tail[0]) !== undefined || (tail.length > 1 && tail[0] instanceof OpaqueAttr);
  const layout = hasLayout ? tail.shift() : undefined;
  if (tail.length > 1) parser.fail("expected a layout and then one memory space in memref type", start);
  if (layout && !(shape && (layoutRank(layout) ?? shape.length) === shape.length))
    parser.fail("memref layout does not match its rank", start);
  const space = tail[0] instanceof IntegerAttr && tail[0].value === 0n ? undefined : tail[0];
  if (!shape) return unrankedMemRefType(element, space);
  return memrefType(shape, element, isIdentity(layout) ? undefined : layout, space);
}

function parseVector(parser: Parser): Type {
  const start = parser.position;
  const shape = parseShape(parser);
  const scalableAxes: number[] = [];
  while (parser.at("[")) {
    scalableAxes.push(shape.length);
    shape.push(parser.between("[", "]", () => parser.integer()));
    expectTimes(parser);
    shape.push(...parseShape(parser));
  }
  if (!shape.every(isStatic) || shape.some((size) => size <= 0)) {
    parser.fail("vector types must have positive constant sizes", start);
  }
  const element = parser.type();
  if (element.inVector && shape.length === 1 && scalableAxes.length === 0) return element.inVector(shape[0]);
  if (![IntegerType, IndexType, FloatType, OpaqueType].some((kind) => element instanceof kind)) {
    parser.fail("vector elements must be int/index/float type", start);
  }
  return vectorType(shape, element, scalableAxes);
}

function parseComplex(parser: Parser): Type {
  const start = parser.position;
  const part = parser.type();
  const isNumber = part instanceof IntegerType || part instanceof FloatType;
  return isNumber ? intern(new ComplexType(part)) : parser.fail("invalid element type for complex", start);
}

const parseTuple = (parser: Parser): Type => intern(new TupleType(parser.at(">") ? [] : parser.types()));

/** By the keyword before the angle brackets: reads what is between them. */
const BRACKETED_TYPES: ReadonlyMap<string, (parser: Parser) => Type> = new Map([
  ["tensor", parseTensor],
  ["memref", parseMemRef],
  ["vector", parseVector],
  ["complex", parseComplex],
  ["tuple", parseTuple],
]);

export function atType(parser: Parser): boolean {
  const keyword = parser.peekKeyword();
  if (keyword === undefined) return parser.at("(") || parser.at("!");
  return KEYWORD_TYPES.has(keyword) || BRACKETED_TYPES.has(keyword) || INTEGER_TYPE.test(keyword);
}

export function parseType(parser: Parser): Type {
  if (parser.at("!")) return parseDialectType(parser);
  if (parser.at("(")) {
    const inputs = parser.typeList();
    parser.expect("->");
    return functionType(inputs, parser.resultTypes());
  }
  if (!atType(parser)) parser.expected("a type");
  const start = parser.position;
  const keyword = parser.keyword();
  const parseBody = BRACKETED_TYPES.get(keyword);
  if (parseBody) return parser.between("<", ">", () => parseBody(parser));
  const [, signedness, width] = INTEGER_TYPE.exec(keyword) ?? [];
  if (Number(width) > WIDEST_INTEGER) parser.fail(`integer bitwidth is limited to ${WIDEST_INTEGER} bits`, start);
  return KEYWORD_TYPES.get(keyword) ?? integerType(Number(width), signedness as Signedness);
}

const TYPE_NAME = /!?[\w$.]+/y;
const [LESS, GREATER] = ["<", ">"].map((text) => text.charCodeAt(0));
const LONGEST_CACHED_TYPE = 4096;

/** Where the type at `start` seems to end, from its brackets alone; `start` if that is not plain to see. */
function apparentEnd(text: string, start: number): number {
  TYPE_NAME.lastIndex = start;
  if (!TYPE_NAME.test(text)) return start;
  if (text[TYPE_NAME.lastIndex] !== "<") return TYPE_NAME.lastIndex;
  for (let position = TYPE_NAME.lastIndex, depth = 0; position < start + LONGEST_CACHED_TYPE; position++) {
    const code = text.charCodeAt(position);
    if (code === LESS) depth++;
    else if (code === GREATER && text[position - 1] !== "-" && --depth === 0) return position + 1;
  }
  return start;
}

/** A module spells a few types very many times, so they are remembered by their text. */
export function parseTypeCached(parser: Parser, cache: Map<string, Type>): Type {
  const end = apparentEnd(parser.text, parser.position);
  const spelling = parser.text.slice(parser.position, end);
  const known = cache.get(spelling);
  if (known) {
    parser.advanceTo(end);
    return known;
  }
  const type = parseType(parser);
  if (parser.wordEnd === end) cache.set(spelling, type);
  return type;
}
