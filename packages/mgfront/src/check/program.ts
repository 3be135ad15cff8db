import { Block } from "@mountain-goat/ir-core";
import { asTensor } from "../emit/datum.ts";
import { type ModuleEmitter, print } from "../emit/module.ts";
import { type ErrorLog, reject } from "../errors.ts";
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
        scope.bind(statement.targets[0].name, {
          datum: top.evaluate(statement.values[0])?.datum,
          origin: statement.targets[0].name,
        });
        break;
      case "print": {
        const [item] = statement.items;
        const [operand, builder] = [item.kind !== "string" && top.evaluate(item), top.builderAt(statement)];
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
        for (const name of statement.variables) scope.bind(name, { datum: undefined, origin: name });
        if (statement.function) scope.define(statement.function, undefined);
        break;
      default:
        log.attempt(() => reject(statement, "this cannot be compiled yet"));
    }
  }

  log.phase(() => statements.forEach(check));
  return { main: top.block, definitions };
}
