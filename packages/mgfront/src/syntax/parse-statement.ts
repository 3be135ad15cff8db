import { nearest } from "@mountain-goat/ir-core";
import { excerpt, hint, quoted, reject } from "../errors.ts";
import { type Cursor, endsLine } from "./cursor.ts";
import { statementHint } from "./habits.ts";
import { type Token, tokenAfter } from "./lexer.ts";
import { parseExpression, parseNumber, parseString, parseSubscript } from "./parse-expression.ts";
import { parseType } from "./parse-type.ts";
import type {
  Assert,
  Body,
  Def,
  Extern,
  For,
  If,
  Import,
  Input,
  Let,
  Output,
  Parameter,
  Print,
  Return,
  Statement,
  Update,
  While,
} from "./tree.ts";

/** Reads the blocks of a statement, and goes on after an error inside them. */
export interface Blocks {
  /** `{ ... }`. */
  body(): Body;
  /** Runs `parse` one level deeper. */
  nested<T>(parse: () => T): T;
}

function commaSeparated<T>(cursor: Cursor, item: (cursor: Cursor) => T): T[] {
  const items = [item(cursor)];
  while (cursor.accept(",")) items.push(item(cursor));
  return items;
}

function parseTypedName(cursor: Cursor, what: string): Parameter {
  const name = cursor.name(what);
  return { name, type: cursor.accept(":") && parseType(cursor), ...cursor.since(name) };
}

function parseLet(cursor: Cursor, keyword: Token): Let | Update {
  const targets = commaSeparated(cursor, () => parseTypedName(cursor, `a name after ${quoted(cursor.previous)}`));
  const [{ name, type }] = targets;
  if (targets.length === 1 && !type && cursor.at("[")) {
    const subscript = parseSubscript(cursor);
    if (!cursor.accept("=")) {
      const advice = "an update stands alone, and has one pair of brackets: 'let a[i, j] = v'";
      cursor.expected(`'=' after ${quoted(cursor.since(name))}`, hint(advice));
    }
    return { kind: "update", name, subscript, value: parseExpression(cursor), ...cursor.since(keyword) };
  }
  cursor.expect("=", `after ${quoted(cursor.since(name))}`);
  return { kind: "let", targets, values: commaSeparated(cursor, parseExpression), ...cursor.since(keyword) };
}

function parsePrint(cursor: Cursor, keyword: Token): Print {
  const items = commaSeparated(cursor, () =>
    cursor.token.kind === "string" ? parseString(cursor, "text") : parseExpression(cursor),
  );
  return { kind: "print", items, ...cursor.since(keyword) };
}

function parseAssert(cursor: Cursor, keyword: Token): Assert {
  const condition = parseExpression(cursor);
  const message = cursor.accept(",") && parseString(cursor, "a message");
  return { kind: "assert", condition, message, ...cursor.since(keyword) };
}

function parseFor(cursor: Cursor, keyword: Token, blocks: Blocks): For {
  const counter = cursor.name("a name after 'for'");
  cursor.expect("in", `after ${quoted(counter)}`);
  const lo = parseExpression(cursor);
  if (!cursor.accept("..")) cursor.expected("'..'", hint(`a loop is 'for ${excerpt(counter)} in 0..n { ... }'`));
  return { kind: "for", counter, lo, hi: parseExpression(cursor), body: blocks.body(), ...cursor.since(keyword) };
}

function parseWhile(cursor: Cursor, keyword: Token, blocks: Blocks): While {
  return { kind: "while", condition: parseExpression(cursor), body: blocks.body(), ...cursor.since(keyword) };
}

function parseIf(cursor: Cursor, keyword: Token, blocks: Blocks): If {
  const [condition, body] = [parseExpression(cursor), blocks.body()];
  const parseElse = (): Body | If =>
    cursor.at("if") ? blocks.nested(() => parseIf(cursor, cursor.take(), blocks)) : blocks.body();
  return { kind: "if", condition, body, otherwise: cursor.accept("else") && parseElse(), ...cursor.since(keyword) };
}

function parseReturn(cursor: Cursor, keyword: Token): Return {
  return { kind: "return", values: commaSeparated(cursor, parseExpression), ...cursor.since(keyword) };
}

function parseSignature(cursor: Cursor): Pick<Def, "name" | "parameters"> {
  const name = cursor.name("a name after 'def'");
  if (!cursor.at("(")) cursor.expected(`'(' and the parameters of ${quoted(name)}`);
  return { name, parameters: cursor.list(() => parseTypedName(cursor, "a parameter's name")) };
}

function parseDef(cursor: Cursor, keyword: Token, blocks: Blocks): Def {
  const signature = parseSignature(cursor);
  if (!cursor.at("{") && !cursor.at("=")) {
    const advice = "a function is 'def NAME(PARAMETERS) = VALUE' or has a block, and its result's type is inferred";
    cursor.expected(`'=' or '{' and the body of ${quoted(signature.name)}`, hint(advice));
  }
  const body = cursor.accept("=") ? parseExpression(cursor) : blocks.body();
  return { kind: "def", ...signature, body, ...cursor.since(keyword) };
}

function parseExtern(cursor: Cursor, keyword: Token): Extern {
  cursor.expect("def", "after 'extern'");
  const signature = parseSignature(cursor);
  cursor.expect("->", "and the type of the result");
  return { kind: "extern", ...signature, result: parseType(cursor), ...cursor.since(keyword) };
}

function parseDefault(cursor: Cursor): Input["fallback"] {
  if (cursor.token.kind === "string") return parseString(cursor, "a path");
  const sign = cursor.accept("-") ?? cursor.accept("+");
  return cursor.token.kind === "number" ? parseNumber(cursor, sign) : cursor.expected("a number, or a path in quotes");
}

function parseInput(cursor: Cursor, keyword: Token): Input {
  const name = cursor.name("a name after 'input'");
  cursor.expect(":", `and a type after ${quoted(name)}`);
  const type = parseType(cursor);
  return { kind: "input", name, type, fallback: cursor.accept("=") && parseDefault(cursor), ...cursor.since(keyword) };
}

function parseOutput(cursor: Cursor, keyword: Token): Output {
  const name = cursor.name("a name after 'output'");
  return { kind: "output", name, value: cursor.accept("=") && parseExpression(cursor), ...cursor.since(keyword) };
}

function parseImport(cursor: Cursor, keyword: Token): Import {
  return { kind: "import", path: parseString(cursor, "a path"), ...cursor.since(keyword) };
}

/** By the word that starts it, which is a keyword nowhere else. */
export const STATEMENTS: ReadonlyMap<string, (cursor: Cursor, keyword: Token, blocks: Blocks) => Statement> = new Map(
  Object.entries({
    let: parseLet,
    print: parsePrint,
    def: parseDef,
    for: parseFor,
    while: parseWhile,
    if: parseIf,
    return: parseReturn,
    assert: parseAssert,
    input: parseInput,
    output: parseOutput,
    extern: parseExtern,
    import: parseImport,
  }),
);

function adviceForStart(first: Token): string | false {
  const second = tokenAfter(first);
  const habit = statementHint(first);
  if (habit) return habit;
  const keyword = first.kind === "name" && first.text.length > 1 && nearest(first.text, STATEMENTS.keys());
  if (keyword) return `did you mean '${keyword}'?`;
  if (/^[-+*/@]$/.test(first.text)) return "to go on from the line above, put the whole value inside '(' and ')'";
  return (second.text === "(" || endsLine(second)) && first.kind === "name" && "show a value with 'print'";
}

/** The checker, not the parser, knows which statements may stand where. */
export function parseStatement(cursor: Cursor, blocks: Blocks, isInBlock: boolean): Statement {
  const first = cursor.token;
  if (first.text === "else") reject(first, "'else' must stand on the line of its '}'", hint("write '} else {'"));
  const parse = STATEMENTS.get(first.text);
  if (!parse && first.text !== "}") return cursor.expected("a statement", hint(adviceForStart(first)));
  cursor.count("operations");
  const statement = parse?.(cursor, cursor.take(), blocks);
  if (statement && (endsLine(cursor.token) || (isInBlock && cursor.at("}")))) return statement;
  if (/^[)\]}]$/.test(cursor.token.text)) reject(cursor.token, `this ${quoted(cursor.token)} closes nothing`);
  return cursor.expected(cursor.previous.text === "}" ? "the end of the line" : "an operator or the end of the line");
}
