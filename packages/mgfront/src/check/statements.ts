// The statements that may stand in any block.
import { utf8Bytes } from "@mountain-goat/ir-core";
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
  const items = allSound(
    statement.items.map((item) => (item.kind === "string" ? item.value : at.evaluate(item)?.datum)),
  );
  if (items)
    print(
      builder,
      items.map((item) => (typeof item === "string" ? item : asTensor(builder, item))),
    );
}

function checkAssert(at: Evaluator, statement: Assert): void {
  const [operand, builder] = [at.evaluate(statement.condition), at.builderAt(statement)];
  const message = statement.message?.value ?? `assertion failed: ${excerpt(statement.condition)}`;
  if (operand) builder.create(mg.Assert, { input: asTensor(builder, operand.datum), message: utf8Bytes(message) });
}

export function checkStatement(at: Evaluator, statement: Statement): void {
  const refuse = (message: string, advice: string): void =>
    at.log.attempt(() => reject({ ...statement, end: statement.start + statement.kind.length }, message, hint(advice)));
  switch (statement.kind) {
    case "let":
      checkLet(at, statement);
      break;
    case "update":
      checkLetPart(at, statement);
      break;
    case "print":
      checkPrint(at, statement);
      break;
    case "assert":
      checkAssert(at, statement);
      break;
    case "for":
      checkFor(at, statement, checkBlock);
      break;
    case "while":
      checkWhile(at, statement, checkBlock);
      break;
    case "if":
      checkIf(at, statement, checkBlock);
      break;
    case "broken":
      for (const name of statement.variables) at.bind(name, undefined);
      break;
    case "return":
      refuse(
        "'return' may only be the last statement of a function",
        "bind the result in each branch, and return it at the end",
      );
      break;
    default:
      if (statement.kind === "input") at.bind(statement.name, undefined);
      refuse(`'${statement.kind}' may stand only at the top level`, "move it out of the block");
  }
}

export function checkBlock(at: Evaluator, statements: readonly Statement[]): void {
  at.frame.session.nesting++;
  for (const statement of statements) checkStatement(at, statement);
  at.frame.session.nesting--;
}
