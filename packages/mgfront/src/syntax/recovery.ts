// Where a statement with a syntax error ends, and what it meant to declare.
import { CLOSERS } from "./cursor.ts";
import { type Token, tokenAfter } from "./lexer.ts";
import { STATEMENTS } from "./parse-statement.ts";
import { locationOf, spanning } from "./source.ts";
import type { Broken } from "./tree.ts";

interface Extent {
  /** The first token that is no part of the statement. */
  readonly next: Token;
  readonly unclosed: Token | undefined;
}

const wantsMore = ({ text }: Token): boolean => /^(?:[-+*/@%=,\\]|\*\*)$/.test(text);

/** It takes in its blocks, those of Python too, and the lines that seem to continue it, but none with a keyword. */
export function extentOfBroken(first: Token, isInBlock: boolean): Extent {
  const open: Token[] = [];
  let [last, token, startsLine, braces, isIndented] = [first, first, false, 0, false];
  for (; token.kind !== "end"; token = tokenAfter(token)) {
    if (token.kind === "newline") startsLine = true;
    if (token.kind === "newline" || token.kind === "comment") continue;
    if (startsLine && braces === 0) {
      isIndented = (isIndented || last.text === ":") && locationOf(token).column > locationOf(first).column;
      const goesOn = open.length > 0 || wantsMore(last) || token.text === "{";
      if (!isIndented && (STATEMENTS.has(token.text) || !goesOn)) break;
    }
    if (token.text === "}" && braces === 0 && isInBlock) break;
    if (token.text === "{") braces++;
    else if (token.text === "}") braces = Math.max(braces - 1, 0);
    else if (CLOSERS.has(token.text)) open.push(token);
    else if (token.text === ")" || token.text === "]") open.pop();
    [last, startsLine] = [token, false];
  }
  return { next: token, unclosed: open.at(-1) };
}

/** The names of `a, b, c`. */
function namesFrom(first: Token): Token[] {
  const names: Token[] = [];
  for (let name = first; name.kind === "name"; name = tokenAfter(tokenAfter(name))) {
    names.push(name);
    if (tokenAfter(name).text !== ",") break;
  }
  return names;
}

export function brokenStatement(first: Token, next: Token): Broken {
  const second = tokenAfter(first);
  const broken = { kind: "broken", variables: [], ...spanning(first, { ...next, end: next.start }) } as const;
  const isKeyword = STATEMENTS.has(first.text);
  if (first.text === "extern") return { ...broken, function: tokenAfter(second) };
  if (first.text === "def" || (!isKeyword && second.kind === "name" && tokenAfter(second).text === "(")) {
    return { ...broken, function: second };
  }
  const lists = isKeyword ? [] : [namesFrom(second.kind === "name" ? second : first)];
  for (let token = first; token.start < next.start; token = tokenAfter(token)) {
    if (token.text === "let" || token.text === "input") lists.push(namesFrom(tokenAfter(token)));
  }
  return { ...broken, variables: lists.flat() };
}
