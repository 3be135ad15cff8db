import type { Diagnostic, Operation } from "@mountain-goat/ir-core";
import type { Functions } from "./check/file-names.ts";
import { Flow } from "./check/flow.ts";
import { Definition } from "./check/functions.ts";
import type { Observer } from "./check/observer.ts";
import { type Importer, ProgramChecker } from "./check/program.ts";
import { writtenShape } from "./check/types.ts";
import { ModuleEmitter, markExported } from "./emit/module.ts";
import { ErrorLog } from "./errors.ts";
import type { Signature } from "./library/signatures.ts";
import { warningsOf } from "./lint/warnings.ts";
import { parseProgram } from "./syntax/parse-program.ts";
import { SourceFile } from "./syntax/source.ts";

export interface CompileOptions {
  /** As locations name it. */
  readonly file: string;
  /** Leaves out `main`, and marks the functions to export. The top level's statements are still checked. */
  readonly library?: boolean;
  /** Marks the functions to export, in a program that keeps its `main`. */
  readonly exports?: boolean;
  /** Without one, an `import` is an error. */
  readonly importer?: Importer;
  readonly warnsOfUnused?: boolean;
  readonly observer?: Observer;
}

export interface Compilation {
  /** Unoptimised, in the `mg` dialect. */
  readonly module: Operation;
  /** What a library offers. Empty for a program. */
  readonly signatures: readonly Signature[];
  /** In the order of their places. */
  readonly warnings: readonly Diagnostic[];
}

function exportAll(functions: Functions): Signature[] {
  return [...functions].flatMap(([name, definition]) => {
    const callee = definition instanceof Definition && definition.forLibrary();
    if (!callee) return [];
    markExported(callee, name);
    const parameters = definition.def.parameters.map((each) => ({
      name: each.name.text,
      shape: each.type ? writtenShape(each.type) : [],
    }));
    return { name, parameters, results: callee.results.map(({ shape }) => shape) };
  });
}

/** Throws a `DiagnosticError` that holds the program's independent errors, in the order of their places. */
export function compile(
  text: string,
  { file, library, exports, importer, warnsOfUnused, observer }: CompileOptions,
): Compilation {
  const source = new SourceFile(file, text);
  const log = new ErrorLog();
  const emitter = new ModuleEmitter(source.locate(0));
  const checker = new ProgramChecker(
    { log, emitter, flow: new Flow(), observer, depth: 0, nesting: 0, operations: 0 },
    importer,
  );
  const program = parseProgram(source, log);
  const functions = checker.check(source, program);
  log.throwIfAny();
  let signatures: Signature[] = [];
  if (library || exports)
    log.phase(() => {
      signatures = exportAll(functions);
    });
  if (!library) emitter.addMain(checker.main);
  log.throwIfAny();
  for (const warning of warningsOf(program, checker.imported, warnsOfUnused)) log.warn(warning);
  return { module: emitter.module, signatures, warnings: log.warnings() };
}
