import type { NumberType } from "../ir/attributes.ts";
import {
  byteWidth,
  type DenseElementsAttr,
  denseAttr,
  denseAttrFromBytes,
  type ElementsAttr,
  repeats,
} from "../ir/dense.ts";
import { intern, type Type } from "../ir/interned.ts";
import { DenseComplexAttr, DenseStringAttr, SparseElementsAttr } from "../ir/rare-attributes.ts";
import { bytesOfHex } from "../ir/spelling.ts";
import { ComplexType, elementCount, f32, f64, i1, i64, isStaticShape, ShapedType, tensorType } from "../ir/types.ts";
import { sameElements } from "../ir/value.ts";
import { isNumberType, type Literal, numberOf, parseLiteral } from "./parse-number.ts";
import type { Parser } from "./parser.ts";

/** Elements as they were written, before their type is known. */
interface Written {
  readonly position: number;
  /** Empty for one element that stands for all, and for hex. */
  shape: readonly number[];
  /** A complex number is two. */
  readonly numbers: Literal[];
  readonly strings: string[];
  pairs: number;
}

function parseElement(parser: Parser, written: Written): void {
  if (parser.at('"')) written.strings.push(parser.string());
  else if (parser.accept("(")) {
    for (const after of [",", ")"]) {
      written.numbers.push(parseLiteral(parser));
      parser.expect(after);
    }
    written.pairs++;
  } else written.numbers.push(parseLiteral(parser));
}

/** Collects the elements of nested lists, and gives their shape. */
function parseNested(parser: Parser, written: Written): number[] {
  if (!parser.at("[")) {
    parseElement(parser, written);
    return [];
  }
  let inner: number[] | undefined;
  const { length } = parser.list("[", "]", () => {
    const start = parser.position;
    const shape = parseNested(parser, written);
    inner ??= shape;
    if (!sameElements(shape, inner)) parser.fail("tensor literal is invalid; its rows differ in shape", start);
  });
  return [length, ...(inner ?? [])];
}

function parseWritten(parser: Parser): Written {
  const written: Written = { position: parser.position, shape: [], numbers: [], strings: [], pairs: 0 };
  if (!parser.at(">")) written.shape = parseNested(parser, written);
  return written;
}

function hexBytes(parser: Parser, { strings: [digits], position: start }: Written): Uint8Array {
  if (!/^0x[\dA-Fa-f]*$/.test(digits) || digits.length % 2 !== 0) {
    parser.fail("expected string containing hex digits starting with `0x`", start);
  }
  return bytesOfHex(digits.slice("0x".length));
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
  const floats = type.elementType === f64 ? Float64Array : type.elementType === f32 ? Float32Array : undefined;
  if (floats && literals.every(({ text }) => text.includes("."))) {
    return denseAttr(type, new floats(literals.map(({ text }) => Number(text))));
  }
  return denseAttr(
    type,
    literals.map((literal) => numberOf(parser, literal, type.elementType)),
  );
}

function numbersOf(parser: Parser, written: Written, type: ShapedType): DenseElementsAttr {
  const { position, shape, numbers, strings } = written;
  if (strings.length === 0) return fromLiterals(parser, numbers, type);
  if (shape.length > 0) parser.fail(`expected elements of type '${type.elementType}', but got a string`, position);
  const dense = fromHex(hexBytes(parser, written), type);
  return dense ?? parser.fail(`elements hex data size is invalid for provided type: ${type}`, position);
}

function complexOf(parser: Parser, written: Written, type: ShapedType, part: NumberType): ElementsAttr {
  const partsOf = (count: number): ShapedType => tensorType([count, 2], part);
  const pairWidth = 2 * byteWidth(part);
  const isOne = written.pairs === 1 || written.strings[0]?.length === "0x".length + 2 * pairWidth;
  const parts = numbersOf(parser, written, partsOf(isOne ? 1 : (elementCount(type.shape) as number)));
  const first = parts.bytes.slice(0, pairWidth);
  const isSplat = parts.length > 0 && repeats(parts.bytes, first);
  return intern(new DenseComplexAttr(type, isSplat ? denseAttrFromBytes(partsOf(1), first) : parts));
}

function elementsOf(parser: Parser, written: Written, type: ShapedType): ElementsAttr {
  const { position, shape, numbers, strings, pairs } = written;
  const { elementType } = type;
  if (shape.length + numbers.length + strings.length === 0 && elementCount(type.shape) !== 0) {
    parser.fail(`parsed zero elements, but type (${type}) expected some`, position);
  }
  if (shape.length > 0 && !sameElements(shape, type.shape)) {
    const [inferred, declared] = [shape, type.shape].map((sizes) => `[${sizes.join(", ")}]`);
    parser.fail(`inferred shape of elements literal (${inferred}) does not match type (${declared})`, position);
  }
  const isComplex = elementType instanceof ComplexType;
  const fits = isComplex
    ? numbers.length === 2 * pairs
    : isNumberType(elementType)
      ? pairs === 0
      : numbers.length === 0;
  if (!fits) parser.fail(`expected elements of type '${elementType}'`, position);
  if (isComplex) return complexOf(parser, written, type, elementType.partType);
  if (isNumberType(elementType)) return numbersOf(parser, written, type);
  return intern(new DenseStringAttr(type, new Set(strings).size === 1 ? [strings[0]] : strings));
}

export function parseElementsType(parser: Parser, known: Type | undefined, { mayBeDynamic = false } = {}): ShapedType {
  if (!known) parser.expect(":");
  const start = parser.position;
  const type = known ?? parser.type();
  const fits = type instanceof ShapedType && (mayBeDynamic || isStaticShape(type.shape));
  return fits ? type : parser.fail("elements literal type must have static shape", start);
}

/** What follows `dense`. */
export function parseDense(parser: Parser, knownType?: Type): ElementsAttr {
  const written = parser.between("<", ">", () => parseWritten(parser));
  return elementsOf(parser, written, parseElementsType(parser, knownType));
}

/** What follows `sparse`. */
export function parseSparse(parser: Parser, knownType?: Type): ElementsAttr {
  const [where, what] = parser.between("<", ">", () => {
    const positions = parseWritten(parser);
    if (positions.shape.length + positions.numbers.length > 0) parser.expect(",");
    return [positions, parseWritten(parser)];
  });
  const type = parseElementsType(parser, knownType);
  const count = where.shape[0] ?? where.numbers.length;
  const isFlat = where.shape.length === 1 && type.rank === 1;
  const indices = elementsOf(
    parser,
    where,
    tensorType(isFlat ? [count] : [count, type.rank], i64),
  ) as DenseElementsAttr;
  const isInside = indices.elements().every(({ value }, i) => value >= 0 && value < Number(type.shape[i % type.rank]));
  if (!isInside) parser.fail(`a sparse index is not contained within the shape of '${type}'`, where.position);
  return intern(new SparseElementsAttr(type, indices, elementsOf(parser, what, tensorType([count], type.elementType))));
}
