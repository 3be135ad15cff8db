// Runs the conformance cases in the interpreter, in this process.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { DiagnosticError, type Operation, runPasses } from "@mountain-goat/ir-core";
import { standardRegistry } from "@mountain-goat/ir-core/dialects";
import { interpret } from "../../packages/mg-opt/src/interpreter/index.ts";
import { FileImporter } from "../../packages/mgfront/src/cli/file-importer.ts";
import { compile } from "../../packages/mgfront/src/index.ts";
import { faults, readCase } from "./case.ts";

const registry = standardRegistry();

export const cases = ["core", "full"].flatMap((suite) =>
  readdirSync(join(import.meta.dirname, suite))
    .filter((file) => file.endsWith(".mg"))
    .map((file) => `${suite}/${file}`),
);

/** What is wrong with the case's run after each of these lists of passes, one list after the other. */
export function faultsAfter(name, stages) {
  const file = join(import.meta.dirname, name);
  const text = readFileSync(file, "utf8");
  const expected = readCase(text);
  let module: Operation | undefined;
  return stages.flatMap((steps) => {
    const [outcome, written] = [{ status: 1, stdout: "", stderr: "" }, new Map()];
    const host = {
      name,
      args: expected.args,
      env: { MG_PRINT: "json" },
      stdout(text) {
        outcome.stdout += text;
      },
      stderr(text) {
        outcome.stderr += text;
      },
      readFile: (path) => written.get(path) ?? readFileSync(resolve(file, "..", path)),
      writeFile(path, bytes) {
        if (!existsSync(resolve(file, "..", path, ".."))) throw new Error("No such file or directory");
        written.set(path, bytes);
      },
    };
    try {
      module ??= compile(text, { file, importer: new FileImporter() }).module;
      runPasses(module, steps, { registry, report() {}, verifyEach: false });
    } catch (error) {
      if (!(error instanceof DiagnosticError)) throw error;
      return faults(expected, { ...outcome, stderr: error.message });
    }
    outcome.status = interpret(module, { registry, host });
    return faults(expected, outcome).map(
      (fault) => `after ${steps.at(-1)?.pass.name ?? "mgfront"}: ${fault}\n${outcome.stderr}`,
    );
  });
}
