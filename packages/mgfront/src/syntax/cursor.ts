import type { Diagnostic } from "@mountain-goat/ir-core";
import { FatalError, hint, noteAt, quoted, reject } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { habitHint } from "./habits.ts";
import { type Token, tokenAfter, tokenAt } from "./lexer.ts";
import { type SourceFile, type Span, spanning } from "./source.ts";

export const CLOSERS: ReadonlyMap<string, string> = new Map([
  ["(", ")"],
  ["[", "]"],
  ["{", "}"],
]);

export const endsLine = ({ kind }: Token): boolean => kind === "newline" || kind === "end";

function describe(token: Token): string {
  if (endsLine(token)) return "the end of the line";
  if (token.text === '"') return "a string that is not closed on its line";
  if (token.kind !== "stray" || /[!-~]/.test(token.text)) return quoted(token);
  const code = `U+${token.text.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
  return /[\p{C}\p{Z}]/u.test(token.text) ? `the invisible character ${code}` : `'${token.text}' (${code})`;
}

/** The parser's place in a file. It passes over comments, and over the ends of lines while a bracket is open. */
export class Cursor {
  token: Token;
  previous: Token;
  private depth = 0;
  private readonly counts = { tokens: 0, operations: 0 };

  constructor(source: SourceFile) {
    this.token = this.previous = this.significant(tokenAt(source, 0));
  }

  /** Goes on from a token that stands outside all brackets. */
  resume(token: Token): void {
    this.depth = 0;
    this.token = token;
  }

  at(text: string): boolean {
    return this.token.text === text;
  }

  take(): Token {
    this.count("tokens");
    this.previous = this.token;
    this.token = this.significant(tokenAfter(this.token));
    return this.previous;
  }

  accept(text: string): Token | undefined {
    return this.at(text) ? this.take() : undefined;
  }

  expect(text: string, where: string): Token {
    return this.accept(text) ?? this.expected(`'${text}' ${where}`);
  }

  name(what: string): Token {
    return this.token.kind === "name" ? this.take() : this.expected(what);
  }

  /** From `first` to the last token taken. */
  since(first: Span): Span {
    return spanning(first, this.previous);
  }

  /** The items between the bracket that comes next and its partner. A comma may follow the last. */
  list<T>(item: (cursor: Cursor) => T): T[] {
    const opener = this.token;
    const closer = CLOSERS.get(opener.text) ?? "";
    if (++this.depth > LIMITS.nesting) {
      const advice = hint("name the inner parts with 'let'");
      throw new FatalError(opener, `brackets nest deeper than the limit of ${LIMITS.nesting}`, advice);
    }
    this.take();
    const items: T[] = [];
    while (!this.at(closer)) {
      items.push(item(this));
      if (this.accept(",") || this.at(closer)) continue;
      const isOtherCloser = this.at(")") || this.at("]");
      this.expected(`',' or '${closer}'`, isOtherCloser ? noteAt(opener, `to match this '${opener.text}'`) : undefined);
    }
    this.depth--;
    this.take();
    return items;
  }

  /** Counts the next token towards a limit. */
  count(what: "tokens" | "operations"): void {
    if (++this.counts[what] <= LIMITS[what]) return;
    throw new FatalError(this.token, `the program has more than the limit of ${LIMITS[what]} ${what}`);
  }

  expected(what: string, advice?: Diagnostic): never {
    const { token, previous } = this;
    const mark = endsLine(token) ? { ...previous, start: previous.end } : token;
    const habit = hint(habitHint(token, previous, this.depth > 0));
    reject(mark, `expected ${what}, but found ${describe(token)}`, habit ?? advice);
  }

  private significant(first: Token): Token {
    let token = first;
    while (token.kind === "comment" || (token.kind === "newline" && this.depth > 0)) token = tokenAfter(token);
    return token;
  }
}
