import type { NumberType } from "../ir/attributes.ts";
import { byteWidth, type DenseElementsAttr, denseAttr, denseAttrFromBytes } from "../ir/dense.ts";
import type { Type } from "../ir/interned.ts";
import { elementCount, f64, i1, isStaticShape, ShapedType } from "../ir/types.ts";
import { sameElements } from "../ir/value.ts";
import { isNumberType, type Literal, numberOf, parseLiteral } from "./parse-number.ts";
import type { Parser } from "./parser.ts";

/** Collects the literals of nested lists, and gives their shape. */
function parseNested(parser: Parser, literals: Literal[]): number[] {
  if (!parser.at("[")) {
    literals.push(parseLiteral(parser));
    return [];
  }
  let inner: number[] | undefined;
  const { length } = parser.list("[", "]", () => {
    const start = parser.position;
    const shape = parseNested(parser, literals);
    inner ??= shape;
    if (!sameElements(shape, inner)) parser.fail("tensor literal is invalid; its rows differ in shape", start);
  });
  return [length, ...(inner ?? [])];
}

const DIGIT_VALUES = new Uint8Array(128).map((_, code) => Number.parseInt(String.fromCharCode(code), 16));

function parseHex(parser: Parser): Uint8Array {
  const start = parser.position;
  const digits = parser.string();
  if (!/^0x[\dA-Fa-f]*$/.test(digits) || digits.length % 2 !== 0) {
    parser.fail("expected string containing hex digits starting with `0x`", start);
  }
  const bytes = new Uint8Array(digits.length / 2 - 1);
  for (let i = 0; i < bytes.length; i++) {
    bytes[i] = (DIGIT_VALUES[digits.charCodeAt(2 * i + 2)] << 4) | DIGIT_VALUES[digits.charCodeAt(2 * i + 3)];
  }
  return bytes;
}

/** Undefined where there are neither bytes for every element nor for one. Booleans come eight to a byte. */
function fromHex(bytes: Uint8Array, type: ShapedType): DenseElementsAttr | undefined {
  const count = elementCount(type.shape) as number;
  if (type.elementType !== i1) {
    const width = byteWidth(type.elementType as NumberType);
    return bytes.length === width || bytes.length === count * width ? denseAttrFromBytes(type, bytes) : undefined;
  }
  const isSplat = bytes.length === 1 && (bytes[0] === 0 || bytes[0] === 0xff);
  if (!isSplat && bytes.length !== Math.ceil(count / 8)) return undefined;
  const booleans = new Uint8Array(isSplat ? 1 : count).map((_, i) => (bytes[i >> 3] >> (i & 7)) & 1);
  return denseAttrFromBytes(type, booleans);
}

function fromLiterals(parser: Parser, literals: readonly Literal[], type: ShapedType): DenseElementsAttr {
  // The common case makes no attribute for each element.
  if (type.elementType === f64 && literals.every(({ text }) => text.includes("."))) {
    return denseAttr(
      type,
      Float64Array.from(literals, ({ text }) => Number(text)),
    );
  }
  return denseAttr(
    type,
    literals.map((literal) => numberOf(parser, literal, type.elementType)),
  );
}

function parseElementsType(parser: Parser, known: Type | undefined): ShapedType {
  if (!known) parser.expect(":");
  const start = parser.position;
  const type = known ?? parser.type();
  if (!(type instanceof ShapedType && isStaticShape(type.shape))) {
    parser.fail("elements literal type must have static shape", start);
  }
  return isNumberType(type.elementType) ? type : parser.fail("expected integer or floating-point elements", start);
}

/** What follows `dense`. */
export function parseDense(parser: Parser, knownType?: Type): DenseElementsAttr {
  const start = parser.position;
  const literals: Literal[] = [];
  const body = parser.between("<", ">", () => {
    if (parser.at(">")) return undefined;
    return parser.at('"') ? parseHex(parser) : parseNested(parser, literals);
  });
  const type = parseElementsType(parser, knownType);
  if (body instanceof Uint8Array) {
    return fromHex(body, type) ?? parser.fail(`elements hex data size is invalid for provided type: ${type}`, start);
  }
  if (!body && elementCount(type.shape) !== 0)
    parser.fail(`parsed zero elements, but type (${type}) expected some`, start);
  if (body?.length && !sameElements(body, type.shape)) {
    const [inferred, declared] = [body, type.shape].map((shape) => `[${shape.join(", ")}]`);
    parser.fail(`inferred shape of elements literal (${inferred}) does not match type (${declared})`, start);
  }
  return fromLiterals(parser, literals, type);
}
