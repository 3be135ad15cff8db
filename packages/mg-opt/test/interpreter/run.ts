import { parseModule, parsePipeline, runPasses, verify } from "@mountain-goat/ir-core";
import { standardRegistry } from "@mountain-goat/ir-core/dialects";
import { interpret } from "../../src/interpreter/index.ts";
import { passesByName } from "../../src/passes.ts";

export const TO_LLVM = [
  ...["convert-vector-to-scf", "expand-strided-metadata", "lower-affine", "convert-scf-to-cf", "convert-math-to-llvm"],
  ...["convert-math-to-libm", "convert-vector-to-llvm", "finalize-memref-to-llvm", "arith-expand"],
  ...["convert-to-llvm", "reconcile-unrealized-casts"],
];

export function run(text, { passes = [], registry = standardRegistry(), maxSteps = undefined } = {}) {
  const module = parseModule(text, { registry, file: "p.mlir" });
  verify(module);
  runPasses(module, parsePipeline(`builtin.module(${passes})`, passesByName()), { registry, report() {} });
  const [stdout, stderr] = [[], []];
  const host = {
    name: "p",
    args: [],
    env: {},
    stdout: (text) => stdout.push(text),
    stderr: (text) => stderr.push(text),
  };
  const status = interpret(module, { registry, host, maxSteps });
  return { status, stdout: stdout.join(""), stderr: stderr.join("") };
}
