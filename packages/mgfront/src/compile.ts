import type { Operation } from "@mountain-goat/ir-core";
import { sizesOf } from "./check/functions.ts";
import { checkProgram } from "./check/program.ts";
import type { Signature } from "./emit/header.ts";
import { ModuleEmitter, markExported } from "./emit/module.ts";
import { ErrorLog } from "./errors.ts";
import { parseProgram } from "./syntax/parse-program.ts";
import { SourceFile } from "./syntax/source.ts";

export interface CompileOptions {
  /** As locations name it. */
  readonly file: string;
  /** Leaves out `main`, and marks the functions to export. The top level's statements are still checked. */
  readonly library?: boolean;
}

export interface Compilation {
  /** Unoptimised, in the `mg` dialect. */
  readonly module: Operation;
  /** What a library of this program offers. */
  readonly signatures: readonly Signature[];
}

/** Throws a `DiagnosticError` that holds the program's independent errors, in the order of their places. */
export function compile(text: string, { file, library }: CompileOptions): Compilation {
  const source = new SourceFile(file, text);
  const log = new ErrorLog();
  const emitter = new ModuleEmitter(source.locate(0));
  const { main, definitions } = checkProgram(parseProgram(source, log), emitter, log);
  log.throwIfAny();
  const signatures: Signature[] = [];
  for (const [name, { def, callee }] of definitions) {
    if (!callee) continue;
    if (library) markExported(callee, name);
    const parameters = def.parameters.map((each) => ({ name: each.name.text, shape: sizesOf(each) }));
    signatures.push({ name, parameters, result: callee.result.shape });
  }
  if (!library) emitter.addMain(main);
  return { module: emitter.module, signatures };
}
