import { parseModule, verify } from "@mountain-goat/ir-core";
import { standardRegistry } from "@mountain-goat/ir-core/dialects";
import {
  type ChunkOptions,
  filterCommandLine,
  parseFilterCommandLine,
  readInput,
  runTool,
  transformChunks,
  withChunkOptions,
} from "@mountain-goat/ir-core/tool";
import manifest from "../package.json" with { type: "json" };
import { translateToLLVMIR } from "./translate.ts";

interface Options extends ChunkOptions {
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
  const line = parseFilterCommandLine<Options>(withChunkOptions(cli));
  if (!line) return;
  transformChunks(await readInput(line.input), line, reporter, (chunk) => {
    const allowUnregistered = line.options.allowUnregisteredDialect;
    const module = parseModule(chunk.text, { ...chunk, registry: standardRegistry(), allowUnregistered });
    verify(module);
    return translateToLLVMIR(module);
  });
});
