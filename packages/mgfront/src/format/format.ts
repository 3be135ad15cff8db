// The formatter. It changes only the white space between tokens, and keeps the author's line breaks, so it cannot
// lose a comment or change a meaning.
import { hint, reject } from "../errors.ts";
import { type Token, tokenAfter, tokensOf } from "../syntax/lexer.ts";
import type { SourceFile } from "../syntax/source.ts";
import { Spacing } from "./spacing.ts";

const INDENT = 2;
const BEFORE_COMMENT = 2;
/** Brackets that open further right than this hang, so that a deep nest does not multiply the text's length. */
const DEEPEST_ALIGNMENT = 80;

interface Line {
  readonly indent: number;
  code: string;
  comment?: string;
}

interface Opener {
  readonly text: string;
  /** The indents of a line inside it, and of a line that starts with its partner. */
  readonly inside: number;
  readonly outside: number;
}

/** Where the braces of each block of several lines start. Such a block has no statement on a brace's line. */
function tallBraces(source: SourceFile): Set<number> {
  const tall = new Set<number>();
  const open: number[] = [];
  let lastLineEnd = -1;
  for (const { kind, text, start } of tokensOf(source)) {
    if (kind === "newline") lastLineEnd = start;
    if (text === "{") open.push(start);
    const opener = text === "}" ? open.pop() : undefined;
    if (opener !== undefined && opener < lastLineEnd) tall.add(opener).add(start);
  }
  return tall;
}

const isLastOnLine = (token: Token): boolean => ["newline", "comment"].includes(tokenAfter(token).kind);

class Layout {
  readonly lines: Line[] = [];
  private readonly openers: Opener[] = [];
  private readonly spacing = new Spacing();
  /** Since the last token; one more than the blank lines. */
  private lineEnds = 1;
  private followsOpener = true;

  constructor(private readonly tall: ReadonlySet<number>) {}

  add(token: Token): void {
    const innermost = this.openers.at(-1);
    if (token.kind === "newline") {
      this.lineEnds++;
      if (!innermost || innermost.text === "{") this.spacing.startStatement();
      return;
    }
    const isCloser = /^[)\]}]$/.test(token.text);
    const isTall = this.tall.has(token.start);
    if (this.lineEnds > 0 || (isCloser && isTall)) this.startLine(isCloser);
    const line = this.lines[this.lines.length - 1];
    if (token.kind === "comment") line.comment = token.text.trimEnd();
    else {
      const space = this.spacing.before(token, innermost?.text);
      line.code += line.code ? space + token.text : token.text;
    }
    if (isCloser) this.openers.pop();
    else if (/^[([{]$/.test(token.text)) this.open(token, line, isTall);
  }

  private startLine(isCloser: boolean): void {
    if (this.lineEnds > 1 && !this.followsOpener && !isCloser) this.lines.push({ indent: 0, code: "" });
    const innermost = this.openers.at(-1);
    this.lines.push({ indent: (isCloser ? innermost?.outside : innermost?.inside) ?? 0, code: "" });
    [this.lineEnds, this.followsOpener] = [0, false];
  }

  private open(token: Token, { indent, code }: Line, isTall: boolean): void {
    const { text } = token;
    const isLast = isLastOnLine(token);
    const column = indent + code.length;
    const outside = text === "{" ? (this.openers.at(-1)?.inside ?? 0) : indent;
    const hangs = text === "{" || isLast || column > DEEPEST_ALIGNMENT;
    this.openers.push({ text, inside: hangs ? outside + INDENT : column, outside });
    this.followsOpener = isTall || isLast;
    if (isTall && !isLast) this.lineEnds = 1;
  }
}

/** Comments that end neighbouring lines of code start in one column. */
function written(lines: readonly Line[]): string {
  const texts = lines.map(({ indent, code, comment }) => " ".repeat(indent) + (code || (comment ?? "")));
  for (let start = 0; start < lines.length; start++) {
    let [end, width] = [start, 0];
    for (; lines[end]?.code && lines[end].comment; end++) {
      if (texts[end].length <= DEEPEST_ALIGNMENT) width = Math.max(width, texts[end].length);
    }
    for (; start < end; start++) {
      texts[start] = texts[start].padEnd(width) + " ".repeat(BEFORE_COMMENT) + lines[start].comment;
    }
  }
  return texts.map((text) => `${text}\n`).join("");
}

/** `source` must parse. */
export function formatted(source: SourceFile): string {
  const damage = source.text.indexOf("\uFFFD");
  if (damage >= 0) {
    const place = { source, start: damage, end: damage + 1 };
    reject(place, "this is not UTF-8 text, and formatting would lose it", hint("save programs as UTF-8"));
  }
  const layout = new Layout(tallBraces(source));
  for (const token of tokensOf(source)) layout.add(token);
  return written(layout.lines);
}
