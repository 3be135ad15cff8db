import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { standardRegistry } from "../src/dialects/index.ts";
import { DiagnosticError, parseModule, verify } from "../src/index.ts";

export const registry = standardRegistry();

export function read(text, options = {}) {
  const module = parseModule(text, { registry, file: "in.mlir", ...options });
  verify(module);
  return module;
}

/** The first diagnostic that the text gets, if any. Anything else that is thrown is a crash, and passes through. */
export function diagnose(text, options = {}) {
  try {
    read(text, options);
  } catch (error) {
    if (error instanceof DiagnosticError) return error.diagnostics[0];
    throw error;
  }
}

export const builtinSample = readFileSync(join(import.meta.dirname, "text/builtin.mlir"), "utf8");
/** Upstream dialects that we do not declare, as MLIR has to read them. */
export const foreignSample = readFileSync(join(import.meta.dirname, "text/foreign.mlir"), "utf8");

const folder = join(import.meta.dirname, "samples");

/** `samples/NAME.mlir` holds every op of the dialect `NAME`. */
export const samples = readdirSync(folder).map((file) => ({
  name: file.replace(/\.mlir$/, ""),
  text: readFileSync(join(folder, file), "utf8"),
}));
