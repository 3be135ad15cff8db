// NVIDIA's assembler must take the PTX of each conformance case and each workload of the benchmark.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DiagnosticError, parsePipeline, runPasses } from "@mountain-goat/ir-core";
import { standardRegistry } from "@mountain-goat/ir-core/dialects";
import { describe, expect, test } from "vitest";
import { passesByName } from "../../packages/mg-opt/src/passes.ts";
import { gpuSteps } from "../../packages/mg-opt/src/pipelines.ts";
import { translateToLLVMIR } from "../../packages/mg-translate/src/index.ts";
import { DEVICE_LOWERING_FLAGS, PTX_FLAGS } from "../../packages/mgc/src/device.ts";
import { FileImporter } from "../../packages/mgfront/src/cli/file-importer.ts";
import { compile } from "../../packages/mgfront/src/index.ts";
import { readCase } from "../conformance/case.ts";
import { cases } from "../conformance/in-process.ts";
import { output, outputAsync, root, runAsync, shell, tempFolder, testAll } from "../support/tools.ts";

const hasPtxas = shell("command -v ptxas").status === 0;
if (!hasPtxas) console.warn("ptxas is not on PATH, so no PTX is assembled; it comes with the CUDA toolkit");

const deviceHalf = [...DEVICE_LOWERING_FLAGS.map((flag) => flag.slice(2)), "mg-extract-kernels"];
const steps = [...gpuSteps("O2"), ...parsePipeline(`builtin.module(${deviceHalf})`, passesByName())];

/** What `mgc ptx` prints, with our own stages run in this process, and what ptxas says of it. */
async function assemble(module) {
  runPasses(module, steps, { registry: standardRegistry(), report() {}, verifyEach: false });
  const cwd = tempFolder({ "kernels.ll": translateToLLVMIR(module) });
  const ptx = await outputAsync("clang-18", ["kernels.ll", ...PTX_FLAGS, "-o", "-"], { cwd });
  writeFileSync(join(cwd, "kernels.ptx"), ptx);
  const { status, stderr } = await runAsync("ptxas", ["-arch=sm_90", "-v", "kernels.ptx"], { cwd });
  expect(status, stderr).toBe(0);
  expect(ptx).not.toMatch(/\b(ld|st)(\.v\d)?\.[fusb]\d+/); // a generic access
  expect(ptx.match(/^\.maxntid /gm)?.length).toBe(ptx.match(/\.entry /g)?.length);
  return { ptx, report: stderr };
}

const SAMPLE_EVERY = 12;
const LIST_WORKLOADS = "import json, workloads; print(json.dumps([[w.name, w.source] for w in workloads.WORKLOADS]))";

describe.skipIf(!hasPtxas).concurrent("ptxas", () => {
  test.for(cases.filter((_, i) => testAll || i % SAMPLE_EVERY === 0))("%s", async (name) => {
    const file = join(root, "e2e/conformance", name);
    const text = readFileSync(file, "utf8");
    try {
      await assemble(compile(text, { file, importer: new FileImporter() }).module);
    } catch (error) {
      const isMeantToBeRefused = error instanceof DiagnosticError && readCase(text).status === 1;
      if (!isMeantToBeRefused) throw error;
    }
  });

  const workloads = JSON.parse(output("python3", ["-B", "-c", LIST_WORKLOADS], { cwd: join(root, "e2e/bench") }));

  test.for(workloads)("the workload %s spills no register", async ([name, source]) => {
    const { ptx, report } = await assemble(compile(source, { file: name, library: true }).module);
    expect(ptx).toContain(".entry ");
    expect(new Set(report.match(/\d+(?= bytes spill)/g))).toEqual(new Set(["0"]));
  });
});
