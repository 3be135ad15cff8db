import { hint, reject } from "../errors.ts";
import type { SourceFile, Span } from "./source.ts";

/** No word is reserved, so a keyword is a name. A `stray` is a character that the language has no use for. */
export type TokenKind = "symbol" | "number" | "name" | "string" | "newline" | "comment" | "stray" | "end";

export interface Token extends Span {
  readonly kind: TokenKind;
  readonly text: string;
}

const SPACE = /[ \t\r\uFEFF]*/y;

/** The first that matches wins. */
const PATTERNS: readonly (readonly [TokenKind, RegExp])[] = [
  ["symbol", /\.\.|\*\*|->|[<>=!]=|[-+*/@%()[\]{},:=?<>]/y],
  ["number", /(?:\d+(?:\.(?!\.)\d*)?|\.\d+)(?:[eE][-+]?\d+)?/y],
  ["name", /[A-Za-z_]\w*/y],
  ["string", /"[^"\\\r\n]*(?:\\.[^"\\\r\n]*)*"/y],
  ["newline", /\n/y],
  ["comment", /#[^\r\n]*/y],
  ["stray", /./suy],
];

/** The first token at or after `offset`. Lexing keeps no state, so a reader can start again anywhere. */
export function tokenAt(source: SourceFile, offset: number): Token {
  const { text } = source;
  SPACE.lastIndex = offset;
  SPACE.test(text);
  const start = SPACE.lastIndex;
  for (const [kind, pattern] of PATTERNS) {
    pattern.lastIndex = start;
    if (!pattern.test(text)) continue;
    return { kind, text: text.slice(start, pattern.lastIndex), source, start, end: pattern.lastIndex };
  }
  return { kind: "end", text: "", source, start, end: start };
}

export const tokenAfter = ({ source, end }: Span): Token => tokenAt(source, end);

/** Every token of a file, comments and the ends of lines too. */
export function* tokensOf(source: SourceFile): Generator<Token> {
  for (let token = tokenAt(source, 0); token.kind !== "end"; token = tokenAfter(token)) yield token;
}

/** Bytes that were not UTF-8 have become U+FFFD. In a comment they do no harm. */
const NOT_TEXT = /\0|(?<=^|\n)[^#\n\uFFFD]*\uFFFD/;
/** A comment would run on over such a line's end, to the end of the file. */
const BARE_CARRIAGE_RETURN = /\r[^\r\n]/;

/** Refuses, with one error, a file whose every line would have its own. */
export function requireText(source: SourceFile): void {
  const lastOf = ({ index, 0: { length } }: RegExpExecArray): Span => ({
    source,
    start: index + length - 1,
    end: index + length,
  });
  const damage = NOT_TEXT.exec(source.text);
  if (damage) {
    const cause = source.text.includes("\0") ? "a binary file, or was saved as UTF-16" : "in another encoding";
    reject(lastOf(damage), `this is not UTF-8 text: it is ${cause}`, hint("save programs as UTF-8"));
  }
  const lineEnd = BARE_CARRIAGE_RETURN.exec(source.text);
  if (lineEnd) reject(lastOf(lineEnd), "a line ends in a bare carriage return", hint("end lines with LF or CRLF"));
}
