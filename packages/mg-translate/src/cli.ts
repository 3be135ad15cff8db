import { parseModule, verify } from "@mountain-goat/ir-core";
import { standardRegistry } from "@mountain-goat/ir-core/dialects";
import {
  filterCommandLine,
  parseFilterCommandLine,
  readInput,
  runTool,
  writeOutput,
} from "@mountain-goat/ir-core/tool";
import manifest from "../package.json" with { type: "json" };
import { translateToLLVMIR } from "./translate.ts";

interface Options {
  allowUnregisteredDialect: boolean;
}

const cli = filterCommandLine({
  name: "mg-translate",
  version: manifest.version,
  summary: "Translates MLIR's llvm dialect to LLVM IR, for clang 18 or later.",
  examples: ["mg-translate prog.llvm.mlir -o prog.ll", "mg-opt $(mgc flags --lower) prog.affine.mlir | mg-translate"],
})
  .option("--mlir-to-llvmir", "Write LLVM IR (the default)")
  .option("--allow-unregistered-dialect", "Read attributes and ops of unknown dialects");

runTool("mg-translate", async (reporter) => {
  const line = parseFilterCommandLine<Options>(cli);
  if (!line) return;
  const source = await readInput(line.input);
  reporter.remember(source);
  const module = parseModule(source.text, {
    registry: standardRegistry(),
    file: source.file,
    allowUnregistered: line.options.allowUnregisteredDialect,
  });
  verify(module);
  writeOutput(line.output, translateToLLVMIR(module));
});
