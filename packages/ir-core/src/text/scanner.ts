import { type Diagnostic, fail } from "../ir/diagnostic.ts";
import { type FileLocation, fileLocation } from "../ir/location.ts";
import { didYouMean } from "../ir/nearest.ts";
import { utf8Bytes } from "../ir/spelling.ts";

/** Regions, types, attributes and locations together may nest this deep, which keeps recursion on them safe. */
export const DEEPEST_NESTING = 256;

const [TAB, NEWLINE, RETURN, SPACE, SLASH] = ["\t", "\n", "\r", " ", "/"].map((text) => text.charCodeAt(0));

const IN_KEYWORD = new Uint8Array(128).map((_, code) => Number(/[\w$.]/.test(String.fromCharCode(code))));
const KEYWORD = /[A-Za-z_][\w$.]*/y;
const SUFFIX = /\d+|[A-Za-z_$.-][\w$.-]*/y;
const NUMBER = /0x[\dA-Fa-f]+|\d+(?:\.\d*(?:[eE][-+]?\d+)?)?/y;
const PLAIN_INTEGER = /\d{1,15}(?![\dx.])/y;
const SIGNED_NUMBER_START = /-?\s*\d/y;
const STRING_RUN = /[^"\\\n]*/y;
const ESCAPE = /\\(?:["\\nt]|[\dA-Fa-f]{2})/y;
const ESCAPES: Readonly<Record<string, string>> = { '"': '"', "\\": "\\", n: "\n", t: "\t" };

/** Reads MLIR's words straight from the text, with no token objects. Between calls it rests on the next word. */
export class Scanner {
  position = 0;
  /** Where the last word that was read ends. */
  wordEnd = 0;
  /** How many brackets are open. */
  depth = 0;
  private lineStart = 0;
  private lineEnd = -1;

  constructor(
    readonly text: string,
    readonly file: string,
    /** The number of the line that holds `lineStart`. */
    private line: number = 1,
  ) {
    this.advanceTo(0);
  }

  get atEnd(): boolean {
    return this.position >= this.text.length;
  }

  /** Moves to `end`, and on past spaces and comments. */
  advanceTo(end: number): void {
    const { text } = this;
    let position = end;
    for (;;) {
      const code = text.charCodeAt(position);
      if (code === SPACE || code === NEWLINE || code === TAB || code === RETURN) position++;
      else if (code === SLASH && text.charCodeAt(position + 1) === SLASH) position = this.endOfLine(position);
      else break;
    }
    this.wordEnd = end;
    this.position = position;
  }

  /** Whether this punctuation, or this whole keyword, comes next. */
  at(word: string): boolean {
    if (this.text.charCodeAt(this.position) !== word.charCodeAt(0)) return false;
    if (word.length > 1 && !this.text.startsWith(word, this.position)) return false;
    // `{-#` is one word, and opens no region or dictionary of the op before it.
    if (word === "{") return !this.text.startsWith("{-#", this.position);
    const end = this.position + word.length;
    return !(IN_KEYWORD[this.text.charCodeAt(end - 1)] && IN_KEYWORD[this.text.charCodeAt(end)]);
  }

  accept(word: string): boolean {
    if (!this.at(word)) return false;
    this.advanceTo(this.position + word.length);
    return true;
  }

  expect(word: string): void {
    if (!this.accept(word)) this.expected(`'${word}'`);
  }

  /** What a sticky pattern matches here, left unread. */
  peek(pattern: RegExp, start: number = this.position): string | undefined {
    pattern.lastIndex = start;
    return pattern.test(this.text) ? this.text.slice(start, pattern.lastIndex) : undefined;
  }

  /** Reads what a sticky pattern matches here. */
  match(pattern: RegExp): string | undefined {
    const word = this.peek(pattern);
    if (word !== undefined) this.advanceTo(this.position + word.length);
    return word;
  }

  peekKeyword(): string | undefined {
    return this.peek(KEYWORD);
  }

  keyword(what: string = "a keyword"): string {
    return this.match(KEYWORD) ?? this.expected(what);
  }

  /** One of the keywords, bare or quoted. */
  choice<Choice extends string>(choices: readonly Choice[]): Choice {
    const start = this.position;
    const word = this.at('"') ? this.string() : (this.match(KEYWORD) ?? "");
    if (choices.includes(word as Choice)) return word as Choice;
    return this.fail(`expected one of ${choices.join(", ")}${didYouMean(word, choices)}`, start);
  }

  /** The name after `%`, `^`, `#` or `!`. */
  nameAfter(sigil: string, what: string): string {
    const name = this.at(sigil) ? this.peek(SUFFIX, this.position + 1) : undefined;
    if (name === undefined) this.expected(what);
    this.advanceTo(this.position + 1 + name.length);
    return name;
  }

  symbolName(): string {
    if (!this.at("@")) this.expected("a symbol name such as @f");
    this.position++;
    return this.at('"') ? this.string() : this.keyword("a symbol name after '@'");
  }

  /** The bytes of a string literal. */
  string(): string {
    if (!this.at('"')) this.expected("a string");
    let bytes = "";
    for (let position = this.position + 1; ; ) {
      const run = this.peek(STRING_RUN, position) ?? "";
      bytes += utf8Bytes(run);
      position += run.length;
      if (this.text[position] === '"') {
        this.advanceTo(position + 1);
        return bytes;
      }
      if (this.text[position] !== "\\") this.fail("expected '\"' in string literal", position);
      const code = this.peek(ESCAPE, position)?.slice(1) ?? this.fail("unknown escape in string literal", position);
      bytes += ESCAPES[code] ?? String.fromCharCode(Number.parseInt(code, 16));
      position += 1 + code.length;
    }
  }

  atNumber(): boolean {
    return this.peek(SIGNED_NUMBER_START) !== undefined;
  }

  /** A number as it was written, with its sign. */
  numberLiteral(): string {
    const sign = this.accept("-") ? "-" : "";
    return sign + (this.match(NUMBER) ?? this.expected("a number"));
  }

  /** For sizes and positions, which a number holds exactly. */
  integer(): number {
    const plain = this.match(PLAIN_INTEGER);
    if (plain !== undefined) return Number(plain);
    const start = this.position;
    const literal = this.atNumber() ? this.numberLiteral() : this.expected("an integer");
    if (literal.includes(".")) this.fail("expected an integer", start);
    const value = literal.startsWith("-") ? 0 - Number(literal.slice(1)) : Number(literal);
    return Number.isSafeInteger(value) ? value : this.fail("integer value too large: the limit here is 2^53", start);
  }

  /** One item or more, with commas between. */
  separated<T>(item: () => T): T[] {
    const items = [item()];
    while (this.accept(",")) items.push(item());
    return items;
  }

  between<T>(open: string, close: string, inside: () => T): T {
    this.expect(open);
    const result = this.nested(inside);
    this.expect(close);
    return result;
  }

  /** Any number of items in brackets. */
  list<T>(open: string, close: string, item: () => T): T[] {
    return this.between(open, close, () => (this.at(close) ? [] : this.separated(item)));
  }

  nested<T>(inside: () => T): T {
    if (++this.depth > DEEPEST_NESTING) this.fail(`nested more than ${DEEPEST_NESTING} levels deep`);
    const result = inside();
    this.depth--;
    return result;
  }

  /** Cheap for a position near the last one asked about. */
  locate(position: number = this.position): FileLocation {
    if (this.lineEnd < 0) this.lineEnd = this.endOfLine(0);
    for (; position > this.lineEnd; this.line++) {
      this.lineStart = this.lineEnd + 1;
      this.lineEnd = this.endOfLine(this.lineStart);
    }
    for (; position < this.lineStart; this.line--) {
      this.lineEnd = this.lineStart - 1;
      this.lineStart = this.lineEnd === 0 ? 0 : this.text.lastIndexOf("\n", this.lineEnd - 1) + 1;
    }
    return fileLocation(this.file, this.line, position - this.lineStart + 1);
  }

  fail(message: string, position: number = this.position, ...notes: Diagnostic[]): never {
    return fail(this.locate(position), message, ...notes);
  }

  /** Something that is missing from the end of a line is reported there, not at the start of the next. */
  expected(what: string): never {
    const endsLine = this.atEnd || this.endOfLine(this.wordEnd) < this.position;
    const position = endsLine && this.wordEnd > 0 ? this.wordEnd : this.position;
    return this.fail(`expected ${what}${this.atEnd ? ", but the input ends here" : ""}`, position);
  }

  private endOfLine(position: number): number {
    const end = this.text.indexOf("\n", position);
    return end < 0 ? this.text.length : end;
  }
}
