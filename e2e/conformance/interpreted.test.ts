// The conformance cases in the interpreter, in this process, after each stage.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { DiagnosticError, type Operation, parsePipeline, runPasses } from "@mountain-goat/ir-core";
import { standardRegistry } from "@mountain-goat/ir-core/dialects";
import { describe, expect, test } from "vitest";
import { interpret } from "../../packages/mg-opt/src/interpreter/index.ts";
import { passesByName } from "../../packages/mg-opt/src/passes.ts";
import { LEVELS } from "../../packages/mg-opt/src/pipelines.ts";
import { LOWERING_FLAGS } from "../../packages/mgc/src/stages.ts";
import { FileImporter } from "../../packages/mgfront/src/cli/file-importer.ts";
import { compile } from "../../packages/mgfront/src/index.ts";
import { testAll } from "../support/tools.ts";
import { faults, readCase } from "./case.ts";

const registry = standardRegistry();
const asStep = (flag) => flag.slice(2).replace(/=(.*)/, "{$1}");
const lowering = parsePipeline(`builtin.module(${LOWERING_FLAGS.map(asStep)})`, passesByName());
const [exact, tuned] = [LEVELS.O0.steps("x86-64-v3"), LEVELS.O2.steps("x86-64-v3")];

const cases = ["core", "full"].flatMap((suite) =>
  readdirSync(join(import.meta.dirname, suite))
    .filter((file) => file.endsWith(".mg"))
    .map((file) => `${suite}/${file}`),
);

/** What is wrong with the case's run after each of these lists of passes, one list after the other. */
function faultsAfter(name, stages) {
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

const SAMPLE_EVERY = 25;
const sample = (first) => cases.filter((_, i) => testAll || i % SAMPLE_EVERY === first);

describe.for([
  { way: "at stage 1", names: cases, stages: [[]] },
  { way: "at stages 2 and 3 of -O0", names: sample(0), stages: [exact, lowering] },
  { way: "at stages 2 and 3 of -O2", names: sample(1), stages: [tuned, lowering] },
  {
    way: "after each pass of -O2 and of stage 3",
    names: cases.filter((_, i) => i % (testAll ? 5 : 70) === 2),
    stages: [...tuned, ...lowering].map((step) => [step]),
  },
])("$way", ({ names, stages }) => {
  test.for(names)("%s", (name) => expect(faultsAfter(name, stages)).toEqual([]));
});
