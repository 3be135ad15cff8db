import type { DiagnosticError } from "@mountain-goat/ir-core";
import { type ErrorLog, errorAt, hint } from "../errors.ts";
import { CLOSERS, Cursor } from "./cursor.ts";
import { requireText, type Token, tokenAfter } from "./lexer.ts";
import { parseStatement, STATEMENTS } from "./parse-statement.ts";
import { type SourceFile, spanning } from "./source.ts";
import type { Broken, Statement } from "./tree.ts";

interface Extent {
  /** The first token that is no part of the statement. */
  readonly next: Token;
  readonly unclosed: Token | undefined;
}

const wantsMore = ({ text }: Token): boolean => /^[-+*/@=,\\]$/.test(text);

/** How far a statement with an error goes: over the lines that seem to continue it, but never into one with a keyword. */
function extentOfBroken(first: Token): Extent {
  const open: Token[] = [];
  let [last, token, startsLine] = [first, first, false];
  for (; token.kind !== "end"; token = tokenAfter(token)) {
    if (token.kind === "newline") startsLine = true;
    if (token.kind === "newline" || token.kind === "comment") continue;
    if (startsLine && (STATEMENTS.has(token.text) || (open.length === 0 && !wantsMore(last)))) break;
    if (CLOSERS.has(token.text)) open.push(token);
    else if (token.text === ")" || token.text === "]") open.pop();
    [last, startsLine] = [token, false];
  }
  return { next: token, unclosed: open.at(-1) };
}

function brokenStatement(first: Token, next: Token): Broken {
  const second = tokenAfter(first);
  const broken = { kind: "broken", ...spanning(first, { ...next, end: next.start }) } as const;
  if (second.text === "=") return { ...broken, variable: first };
  if (second.kind !== "name" || first.text === "print") return broken;
  const isFunction = first.text === "def" || tokenAfter(second).text === "(";
  return isFunction ? { ...broken, function: second } : { ...broken, variable: second };
}

/** Every statement, those with errors as `Broken`. */
export function parseProgram(source: SourceFile, log: ErrorLog): Statement[] {
  requireText(source);
  const cursor = new Cursor(source);
  const statements: Statement[] = [];

  const recover = (first: Token, error: DiagnosticError): DiagnosticError => {
    const { next, unclosed } = extentOfBroken(first);
    const ranOn = unclosed && cursor.token.start >= next.start;
    cursor.resume(next);
    statements.push(brokenStatement(first, next));
    if (!ranOn) return error;
    return errorAt(unclosed, `this '${unclosed.text}' is never closed`, hint(`add a '${CLOSERS.get(unclosed.text)}'`));
  };

  log.phase(() => {
    while (cursor.token.kind !== "end") {
      const first = cursor.token;
      if (first.kind === "newline") cursor.take();
      else {
        log.attempt(
          () => statements.push(parseStatement(cursor)),
          (error) => recover(first, error),
        );
      }
    }
  });
  return statements;
}
