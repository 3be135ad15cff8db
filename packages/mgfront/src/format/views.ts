// What can be written of a program from its syntax alone. Its names and shapes may still be wrong.
import { ErrorLog } from "../errors.ts";
import { parseProgram } from "../syntax/parse-program.ts";
import { SourceFile } from "../syntax/source.ts";
import type { Statement } from "../syntax/tree.ts";
import { tokensText, treeText } from "./dumps.ts";
import { formatted } from "./format.ts";

function parsed(source: SourceFile): readonly Statement[] {
  const log = new ErrorLog();
  const statements = parseProgram(source, log);
  log.throwIfAny();
  return statements;
}

/** The program in the standard layout. Throws a `DiagnosticError` if it has syntax errors. */
export function format(text: string, file: string): string {
  const source = new SourceFile(file, text);
  parsed(source);
  return formatted(source);
}

export const SYNTAX_VIEWS: ReadonlyMap<string, (text: string, file: string) => string> = new Map([
  ["tokens", (text, file) => tokensText(new SourceFile(file, text))],
  ["ast", (text, file) => treeText(parsed(new SourceFile(file, text)))],
  ["source", format],
]);
