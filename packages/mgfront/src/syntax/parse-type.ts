import { DYNAMIC, type Size } from "@mountain-goat/ir-core";
import { hint, quoted, reject } from "../errors.ts";
import type { Cursor } from "./cursor.ts";
import { textOf } from "./source.ts";
import type { TypeAnnotation } from "./tree.ts";

const ADVICE = hint("write a type as 'tensor[2x3]', with '?' for a size known only at run time");
const SHAPE = /^(?:\d+|\?)(?:\s*x\s*(?:\d+|\?))*$/;

/** `2x?x3` reaches the parser in pieces that depend on its digits, so it is read from the text that they cover. */
function parseShape(cursor: Cursor): Size[] {
  const first = cursor.token;
  const isPiece = (): boolean => cursor.token.kind === "number" || cursor.token.kind === "name" || cursor.at("?");
  if (!isPiece()) cursor.expected("a shape", ADVICE);
  while (isPiece()) cursor.take();
  const span = cursor.since(first);
  if (!SHAPE.test(textOf(span))) reject(span, `${quoted(span)} is not a shape`, ADVICE);
  const sizes = textOf(span)
    .split("x")
    .map((size) => (size.includes("?") ? DYNAMIC : Number(size)));
  return sizes.includes(0) ? reject(span, "a size must be at least 1") : sizes;
}

export function parseType(cursor: Cursor): TypeAnnotation {
  const keyword = cursor.accept("tensor") ?? cursor.expected("a type", ADVICE);
  if (!cursor.at("[")) cursor.expected("'[' after 'tensor'", ADVICE);
  const shapes = cursor.list(parseShape);
  const span = cursor.since(keyword);
  if (shapes.length !== 1) reject(span, `${quoted(span)} is not a type`, ADVICE);
  return { sizes: shapes[0], ...span };
}
