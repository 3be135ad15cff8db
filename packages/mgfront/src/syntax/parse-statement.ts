import { nearest } from "@mountain-goat/ir-core";
import { excerpt, hint, quoted, reject } from "../errors.ts";
import { type Cursor, endsLine } from "./cursor.ts";
import { type Token, tokenAfter } from "./lexer.ts";
import { parseExpression } from "./parse-expression.ts";
import { parseType } from "./parse-type.ts";
import type { Def, Let, Parameter, Print, Statement } from "./tree.ts";

function parseLet(cursor: Cursor, keyword: Token): Let {
  const name = cursor.name("a name after 'let'");
  cursor.expect("=", `after ${quoted(name)}`);
  return { kind: "let", name, value: parseExpression(cursor), ...cursor.since(keyword) };
}

function parsePrint(cursor: Cursor, keyword: Token): Print {
  return { kind: "print", value: parseExpression(cursor), ...cursor.since(keyword) };
}

function parseParameter(cursor: Cursor): Parameter {
  const name = cursor.name("a parameter's name");
  if (cursor.at(",") || cursor.at(")")) {
    reject(name, `parameter ${quoted(name)} needs a type`, hint(`any matrix fits '${excerpt(name)}: tensor[?x?]'`));
  }
  cursor.expect(":", `and a type after ${quoted(name)}`);
  return { name, type: parseType(cursor), ...cursor.since(name) };
}

function parseDef(cursor: Cursor, keyword: Token): Def {
  const name = cursor.name("a name after 'def'");
  if (!cursor.at("(")) cursor.expected(`'(' and the parameters of ${quoted(name)}`);
  const parameters = cursor.list(parseParameter);
  if (!cursor.accept("=")) {
    const advice = "a function is 'def NAME(PARAMETERS) = VALUE', and its result's type is inferred";
    cursor.expected(`'=' and the body of ${quoted(name)}`, hint(advice));
  }
  return { kind: "def", name, parameters, body: parseExpression(cursor), ...cursor.since(keyword) };
}

/** By the word that starts it, which is a keyword nowhere else. */
export const STATEMENTS: ReadonlyMap<string, (cursor: Cursor, keyword: Token) => Statement> = new Map(
  Object.entries({ let: parseLet, print: parsePrint, def: parseDef }),
);

function adviceForStart(first: Token): string | false {
  const second = tokenAfter(first);
  if (first.kind === "name" && second.text === "=") return `bind a name with 'let ${excerpt(first)} = ...'`;
  if (first.kind === "name" && /^[-+*/@]$/.test(second.text) && tokenAfter(second).text === "=") {
    return `values never change; write 'let ${excerpt(first)} = ${excerpt(first)} ${second.text} ...'`;
  }
  const keyword = first.kind === "name" && nearest(first.text, STATEMENTS.keys());
  if (keyword) return `did you mean '${keyword}'?`;
  if (/^[-+*/@]$/.test(first.text)) return "to go on from the line above, put the whole value inside '(' and ')'";
  return (second.text === "(" || endsLine(second)) && first.kind === "name" && "show a value with 'print'";
}

export function parseStatement(cursor: Cursor): Statement {
  const parse = STATEMENTS.get(cursor.token.text);
  if (!parse) return cursor.expected("'let', 'print' or 'def'", hint(adviceForStart(cursor.token)));
  cursor.count("operations");
  const statement = parse(cursor, cursor.take());
  if (cursor.at(")") || cursor.at("]")) reject(cursor.token, `this ${quoted(cursor.token)} closes nothing`);
  if (endsLine(cursor.token)) return statement;
  const advice = cursor.at(",") && `a '${statement.kind}' takes one value`;
  return cursor.expected("an operator or the end of the line", hint(advice));
}
