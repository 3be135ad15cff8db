import { hint } from "../errors.ts";
import { type Cursor, endsLine } from "./cursor.ts";
import { type Token, tokenAfter } from "./lexer.ts";
import { type Expression, type Link, OPERATOR_LEVELS } from "./tree.ts";

export const parseExpression = (cursor: Cursor): Expression => parseLevel(cursor, 0);

const isOperator = (token: Token, operators: readonly string[]): token is Link["operator"] =>
  operators.includes(token.text);

function parseLevel(cursor: Cursor, level: number): Expression {
  if (level === OPERATOR_LEVELS.length) return parseNegation(cursor);
  const first = parseLevel(cursor, level + 1);
  const links: Link[] = [];
  for (let operator = cursor.token; isOperator(operator, OPERATOR_LEVELS[level]); operator = cursor.token) {
    cursor.count("operations");
    cursor.take();
    links.push({ operator, operand: parseLevel(cursor, level + 1) });
  }
  return links.length === 0 ? first : { kind: "chain", first, links, ...cursor.since(first) };
}

function parseNegation(cursor: Cursor): Expression {
  const signs: Token[] = [];
  while (cursor.at("-")) {
    cursor.count("operations");
    signs.push(cursor.take());
  }
  const operand = parsePrimary(cursor);
  return signs.length === 0 ? operand : { kind: "negation", signs, operand, ...cursor.since(signs[0]) };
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
  const advice = endsLine(token) && "a statement ends with its line; to go on, put it inside '(' and ')'";
  return cursor.expected("a value", hint(advice));
}

function parseNumber(cursor: Cursor, sign?: Token): Expression {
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
