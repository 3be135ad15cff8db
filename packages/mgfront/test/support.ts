import { readdirSync } from "node:fs";
import { join } from "node:path";
import { DiagnosticError, printOp, renderDiagnostic, verify } from "@mountain-goat/ir-core";
import { root } from "../../../e2e/support/tools.ts";
import { FileImporter } from "../src/cli/file-importer.ts";
import { compile } from "../src/index.ts";

/** The verified IR of a program. */
export function irOf(text, { library = false, debugInfo = false } = {}) {
  const { module } = compile(text, { file: "p.mg", library });
  verify(module);
  return printOp(module, { debugInfo, localScope: true });
}

/** The ops of `mg` and `tensor`, and the calls, one a line, with types in short. */
export const opsOf = (text) =>
  irOf(text)
    .split("\n")
    .filter((line) => /mg\.|tensor\.|call /.test(line))
    .map((line) => line.trim().replace(/tensor<(.*?)x?f64>/g, "<$1>"))
    .join("\n");

/** Empty for a program that compiles. */
export function diagnosticsOf(text) {
  try {
    irOf(text);
    return [];
  } catch (error) {
    if (error instanceof DiagnosticError) return error.diagnostics;
    throw error;
  }
}

/** As they appear on standard error. */
export function errorsOf(text) {
  const sourceLine = (_, line) => text.split(/\r?\n/)[line - 1];
  return diagnosticsOf(text)
    .map((diagnostic) => renderDiagnostic(diagnostic, { sourceLine }))
    .join("");
}

export const errorLines = (text) => diagnosticsOf(text).map(({ location }) => location?.line);

/** The paths of the programs under these folders of the checkout. */
export const programsIn = (...folders) =>
  folders
    .flatMap((folder) => readdirSync(join(root, folder), { recursive: true }).map((name) => join(root, folder, name)))
    .filter((path) => path.endsWith(".mg"));

/** Compiles `text` as if it were in `file`, for its imports. */
export const compileFile = (file, text, options = {}) =>
  compile(text, { file, importer: new FileImporter(), ...options });
