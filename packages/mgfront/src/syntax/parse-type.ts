import { DYNAMIC, type Size } from "@mountain-goat/ir-core";
import { hint, quoted, reject } from "../errors.ts";
import type { Cursor } from "./cursor.ts";
import type { Token } from "./lexer.ts";
import { textOf } from "./source.ts";
import type { TypeAnnotation } from "./tree.ts";

const ADVICE = hint(
  "write a type as 'scalar', 'tensor[2x3]' or 'tensor[n, 3, ?]'; '?' is any size, and names need commas",
);
const SHAPE = /^(?:\d+|\?)(?:\s*x\s*(?:\d+|\?))*$/;

/** `2x?x3` reaches the parser in pieces that depend on its digits, so it is read from the text that they cover. */
function parseSizes(cursor: Cursor): (Size | Token)[] {
  const first = cursor.token;
  const isPiece = (): boolean => cursor.token.kind === "number" || cursor.token.kind === "name" || cursor.at("?");
  if (!isPiece()) cursor.expected("a shape", ADVICE);
  while (isPiece()) cursor.take();
  if (first.kind === "name" && cursor.previous === first) return [first];
  const span = cursor.since(first);
  if (!SHAPE.test(textOf(span))) reject(span, `${quoted(span)} is not a shape`, ADVICE);
  return textOf(span)
    .split("x")
    .map((size) => (size.includes("?") ? DYNAMIC : Number(size)));
}

export function parseType(cursor: Cursor): TypeAnnotation {
  const keyword = cursor.accept("tensor") ?? cursor.accept("scalar") ?? cursor.expected("a type", ADVICE);
  if (keyword.text === "scalar") return { sizes: [], separator: ",", ...cursor.since(keyword) };
  if (!cursor.at("[")) cursor.expected("'[' after 'tensor'", ADVICE);
  const parts = cursor.list(parseSizes);
  const span = cursor.since(keyword);
  const separator = parts.some(({ length }) => length > 1) ? "x" : ",";
  if (separator === "x" ? parts.length > 1 : parts.length === 0) reject(span, `${quoted(span)} is not a type`, ADVICE);
  return { sizes: parts.flat(), separator, ...span };
}
