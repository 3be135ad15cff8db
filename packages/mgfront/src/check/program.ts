import { Block } from "@mountain-goat/ir-core";
import { asTensor } from "../emit/datum.ts";
import { type ModuleEmitter, print } from "../emit/module.ts";
import type { ErrorLog } from "../errors.ts";
import type { Statement } from "../syntax/tree.ts";
import { Evaluator } from "./evaluator.ts";
import { checkDefinition, type Definition } from "./functions.ts";
import { Scope } from "./scope.ts";

export interface CheckedProgram {
  /** The ops of the top level's statements. */
  readonly main: Block;
  /** The last function of each name. */
  readonly definitions: ReadonlyMap<string, Definition>;
}

/** Checks each statement in turn, and hands the functions to the emitter. The result is whole only if `log` is empty. */
export function checkProgram(statements: readonly Statement[], emitter: ModuleEmitter, log: ErrorLog): CheckedProgram {
  const scope = Scope.topLevel(statements);
  const top = new Evaluator(scope, new Block(), log);
  const definitions = new Map<string, Definition>();

  function check(statement: Statement): void {
    switch (statement.kind) {
      case "let":
        scope.bind(statement.name, { datum: top.evaluate(statement.value)?.datum, origin: statement.name });
        break;
      case "print": {
        const [operand, builder] = [top.evaluate(statement.value), top.builderAt(statement)];
        if (operand) print(builder, asTensor(builder, operand.datum));
        break;
      }
      case "def": {
        const definition = checkDefinition(statement, top, emitter);
        scope.define(statement.name, definition);
        definitions.set(statement.name.text, definition);
        break;
      }
      case "broken":
        if (statement.variable) scope.bind(statement.variable, { datum: undefined, origin: statement.variable });
        if (statement.function) scope.define(statement.function, undefined);
        break;
      default:
        statement satisfies never;
    }
  }

  log.phase(() => statements.forEach(check));
  return { main: top.block, definitions };
}
