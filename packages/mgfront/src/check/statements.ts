// The statements that may stand in any block.
import { mg } from "@mountain-goat/ir-core/dialects";
import { asTensor } from "../emit/datum.ts";
import { print } from "../emit/module.ts";
import { excerpt, hint, reject } from "../errors.ts";
import type { Assert, Print, Statement } from "../syntax/tree.ts";
import { checkLet, checkLetPart } from "./bindings.ts";
import { checkFor, checkIf, checkWhile } from "./control.ts";
import type { Evaluator } from "./evaluator.ts";
import { allSound } from "./operand.ts";

function checkPrint(at: Evaluator, statement: Print): void {
  const builder = at.builderAt(statement);
  const items = allSound(statement.items.map((item) => (item.kind === "string" ? item.value : at.evaluate(item)?.datum)));
  if (items) print(builder, items.map((item) => (typeof item === "string" ? item : asTensor(builder, item))));
}

function checkAssert(at: Evaluator, statement: Assert): void {
  const [operand, builder] = [at.evaluate(statement.condition), at.builderAt(statement)];
  const message = statement.message?.value ?? `assertion failed: ${excerpt(statement.condition)}`;
  if (operand) builder.create(mg.Assert, { input: asTensor(builder, operand.datum), message });
}

export function checkStatement(at: Evaluator, statement: Statement): void {
  const refuse = (message: string, advice: string): void =>
    at.log.attempt(() => reject({ ...statement, end: statement.start + statement.kind.length }, message, hint(advice)));
  switch (statement.kind) {
    case "let":
      return checkLet(at, statement);
    case "update":
      return checkLetPart(at, statement);
    case "print":
      return checkPrint(at, statement);
    case "assert":
      return checkAssert(at, statement);
    case "for":
      return checkFor(at, statement, checkBlock);
    case "while":
      return checkWhile(at, statement, checkBlock);
    case "if":
      return checkIf(at, statement, checkBlock);
    case "broken":
      for (const name of statement.variables) at.bind(name, undefined);
      return;
    case "return":
      return refuse("'return' may only be the last statement of a function", "bind the result in each branch, and return it at the end");
    default:
      if (statement.kind === "input") at.bind(statement.name, undefined);
      return refuse(`'${statement.kind}' may stand only at the top level`, "move it out of the block");
  }
}

export function checkBlock(at: Evaluator, statements: readonly Statement[]): void {
  for (const statement of statements) checkStatement(at, statement);
}
