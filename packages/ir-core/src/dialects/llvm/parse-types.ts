import type { NamedSyntax } from "../../define/dialect.ts";
import type { Type } from "../../ir/interned.ts";
import type { Parser } from "../../text/parser.ts";
import {
  arrayType,
  funcType,
  isValueType,
  KEYWORD_TYPES,
  PointerType,
  pointerType,
  structType,
  vectorOf,
  voidType,
} from "./types.ts";

const TIMES = /x/y;

/** Inside one of the dialect's types, another may leave out `!llvm.`. */
function parseNested(parser: Parser): Type {
  const keyword = parser.peekKeyword() ?? "";
  if (!Object.hasOwn(PARSERS, keyword)) return parser.type();
  return PARSERS[parser.keyword()](parser);
}

function parseMember(parser: Parser, accepts: (type: Type) => boolean = (type) => type !== voidType): Type {
  const start = parser.position;
  const type = parseNested(parser);
  return accepts(type) ? type : parser.fail(`invalid element type '${type}'`, start);
}

function parseCount(parser: Parser): number {
  const start = parser.position;
  const count = parser.integer();
  return count >= 0 ? count : parser.fail("expected a number that is not negative", start);
}

function parseLength(parser: Parser): number {
  const length = parseCount(parser);
  return parser.match(TIMES) ? length : parser.expected("'x'");
}

function parsePointerVector(parser: Parser): Type {
  const isScalable = parser.accept("?");
  if (isScalable) parser.expect("x");
  const length = parseLength(parser);
  return vectorOf(
    length,
    parseMember(parser, (type) => type instanceof PointerType),
    isScalable,
  );
}

function parseStruct(parser: Parser): Type {
  const name = parser.at('"') ? parser.string() : undefined;
  if (name !== undefined) {
    if (parser.at(">")) return structType([], { name, isReference: true });
    parser.expect(",");
    if (parser.accept("opaque")) return structType([], { name, isOpaque: true });
  }
  const isPacked = parser.accept("packed");
  const fields = parser.list("(", ")", () => parseMember(parser));
  return structType(fields, { name, isPacked });
}

function parseFunction(parser: Parser): Type {
  const result = parseNested(parser);
  let isVariadic = false;
  const parameters = parser.list("(", ")", () => {
    if (isVariadic) parser.fail("'...' must end the parameters");
    isVariadic = parser.accept("...");
    return isVariadic ? [] : parseMember(parser, isValueType);
  });
  return funcType(parameters.flat(), result === voidType ? [] : [result], isVariadic);
}

const bracketed = (parseBody: (parser: Parser) => Type) => (parser: Parser) =>
  parser.between("<", ">", () => parseBody(parser));

/** By the type's keyword: reads the rest. */
const PARSERS: Readonly<Record<string, (parser: Parser) => Type>> = {
  void: () => voidType,
  ...Object.fromEntries(Array.from(KEYWORD_TYPES, ([keyword, type]) => [keyword, () => type])),
  ptr: (parser) => pointerType(parser.at("<") ? parser.between("<", ">", () => parseAddressSpace(parser)) : 0),
  array: bracketed((parser) => arrayType(parseLength(parser), parseMember(parser))),
  vec: bracketed(parsePointerVector),
  struct: bracketed(parseStruct),
  func: bracketed(parseFunction),
};

const parseAddressSpace = (parser: Parser): number =>
  parser.atNumber()
    ? parseCount(parser)
    : parser.fail("pointers have no element type since LLVM 17: write '!llvm.ptr'");

export const TYPE_SYNTAXES: readonly NamedSyntax<Type>[] = Object.entries(PARSERS).map(([keyword, parse]) => ({
  name: `llvm.${keyword}`,
  parse,
}));
