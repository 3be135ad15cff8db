import { hint, reject } from "../errors.ts";
import { type Cursor, endsLine } from "./cursor.ts";
import { type Token, tokenAfter } from "./lexer.ts";
import {
  COMPARISONS,
  type Exponent,
  type Expression,
  type Link,
  type NumberLiteral,
  OPERATOR_LEVELS,
  type Range,
  type StringLiteral,
  type Subscript,
} from "./tree.ts";

export const parseExpression = (cursor: Cursor): Expression => parseLevel(cursor, 0);

const isOperator = (token: Token, operators: readonly string[]): token is Link["operator"] =>
  operators.includes(token.text);

function parseLevel(cursor: Cursor, level: number): Expression {
  if (level === OPERATOR_LEVELS.length) return parseNegation(cursor);
  const first = parseLevel(cursor, level + 1);
  const links: Link[] = [];
  for (let operator = cursor.token; isOperator(operator, OPERATOR_LEVELS[level]); operator = cursor.token) {
    if (links.length > 0 && OPERATOR_LEVELS[level] === COMPARISONS) {
      reject(operator, "comparisons do not chain", hint("join them with 'and': 'a < b and b < c'"));
    }
    cursor.count("operations");
    cursor.take();
    links.push({ operator, operand: parseLevel(cursor, level + 1) });
  }
  return links.length === 0 ? first : { kind: "chain", first, links, ...cursor.since(first) };
}

function parseSigns(cursor: Cursor): Token[] {
  const signs: Token[] = [];
  while (cursor.at("-")) {
    cursor.count("operations");
    signs.push(cursor.take());
  }
  return signs;
}

function parseNegation(cursor: Cursor): Expression {
  const signs = parseSigns(cursor);
  const operand = parsePower(cursor);
  return signs.length === 0 ? operand : { kind: "negation", signs, operand, ...cursor.since(signs[0]) };
}

function parsePower(cursor: Cursor): Expression {
  const base = parseIndex(cursor);
  const exponents: Exponent[] = [];
  while (cursor.at("**")) {
    cursor.count("operations");
    exponents.push({ operator: cursor.take(), signs: parseSigns(cursor), operand: parseIndex(cursor) });
  }
  return exponents.length === 0 ? base : { kind: "power", base, exponents, ...cursor.since(base) };
}

function parseIndex(cursor: Cursor): Expression {
  const target = parsePrimary(cursor);
  const subscripts: Subscript[] = [];
  while (cursor.at("[")) subscripts.push(parseSubscript(cursor));
  return subscripts.length === 0 ? target : { kind: "index", target, subscripts, ...cursor.since(target) };
}

export function parseSubscript(cursor: Cursor): Subscript {
  const opener = cursor.token;
  cursor.count("operations");
  const subscript = { items: cursor.list(parseIndexOrRange), ...cursor.since(opener) };
  return subscript.items.length > 0 ? subscript : reject(subscript, "expected an index between '[' and ']'");
}

function parseIndexOrRange(cursor: Cursor): Expression | Range {
  const first = cursor.token;
  const lo = cursor.at(":") ? undefined : parseExpression(cursor);
  if (lo && !cursor.at(":")) return lo;
  cursor.take();
  const hi = cursor.at(",") || cursor.at("]") ? undefined : parseExpression(cursor);
  return { kind: "range", lo, hi, ...cursor.since(first) };
}

function parsePrimary(cursor: Cursor): Expression {
  const { token } = cursor;
  if (token.kind === "number") return parseNumber(cursor);
  if (token.kind === "name") {
    cursor.take();
    if (!cursor.at("(")) return { kind: "variable", name: token, ...cursor.since(token) };
    cursor.count("operations");
    return { kind: "call", callee: token, args: cursor.list(parseExpression), ...cursor.since(token) };
  }
  if (cursor.at("(")) return { kind: "group", items: cursor.list(parseExpression), ...cursor.since(token) };
  if (cursor.at("[")) return { kind: "tensor", items: cursor.list(parseEntry), ...cursor.since(token) };
  if (token.kind === "string") {
    const advice = `only 'print' and 'assert' show text, and they take no brackets: print "loss", loss`;
    reject(token, "a string is not a value", hint(advice));
  }
  const advice = endsLine(token) && "a statement ends with its line; to go on, put it inside '(' and ')'";
  return cursor.expected("a value", hint(advice));
}

export function parseNumber(cursor: Cursor, sign?: Token): NumberLiteral {
  const { text, source, start, end } = cursor.take();
  const value = sign?.text === "-" ? -Number(text) : Number(text);
  return { kind: "number", value, source, start: sign?.start ?? start, end };
}

/** An entry that is a number alone takes its sign as a part of it, and only here may that be a `+`. */
function parseEntry(cursor: Cursor): Expression {
  const number = cursor.at("-") || cursor.at("+") ? tokenAfter(cursor.token) : undefined;
  const isSigned = number?.kind === "number" && (cursor.at("+") || /^[,\]]$/.test(tokenAfter(number).text));
  return isSigned ? parseNumber(cursor, cursor.take()) : parseExpression(cursor);
}

const ESCAPES: Readonly<Record<string, string>> = { '"': '"', "\\": "\\", n: "\n", t: "\t" };

export function parseString(cursor: Cursor, what: string): StringLiteral {
  if (cursor.token.kind !== "string") cursor.expected(`${what} in double quotes`);
  const { text, source, start, end } = cursor.take();
  const value = text.slice(1, -1).replace(/\\(.)/gu, (written, letter: string, offset: number) => {
    const place = { source, start: start + 1 + offset, end: start + 1 + offset + written.length };
    return (
      ESCAPES[letter] ?? reject(place, `unknown escape '${written}'`, hint('the escapes are \\" \\\\ \\n and \\t'))
    );
  });
  return { kind: "string", value, source, start, end };
}
