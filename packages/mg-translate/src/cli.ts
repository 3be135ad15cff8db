import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parseModule, verify } from "@mountain-goat/ir-core";
import { standardRegistry } from "@mountain-goat/ir-core/dialects";
import {
  type ChunkOptions,
  filterCommandLine,
  parseFilterCommandLine,
  readInput,
  runTool,
  systemReason,
  ToolError,
  transformChunks,
  UsageError,
  withChunkOptions,
  writeOutput,
} from "@mountain-goat/ir-core/tool";
import manifest from "../package.json" with { type: "json" };
import { translateInParts } from "./split.ts";
import { translateToLLVMIR } from "./translate.ts";

interface Options extends ChunkOptions {
  allowUnregisteredDialect: boolean;
  split: string | string[];
}

const cli = filterCommandLine({
  name: "mg-translate",
  version: manifest.version,
  summary: "Translates MLIR's llvm dialect to LLVM IR, for clang 18 or later.",
  examples: ["mg-translate prog.llvm.mlir -o prog.ll", "mg-opt $(mgc flags --lower) prog.affine.mlir | mg-translate"],
})
  .option("--mlir-to-llvmir", "Write LLVM IR (the default)")
  .option(
    "--split [parts]",
    "Divide the module for several clangs, into part-N.ll in the folder that -o names; --split=PARTS sets how many",
  )
  .option("--allow-unregistered-dialect", "Read attributes and ops of unknown dialects");

function countOfParts(split: string): number | undefined {
  if (/^([1-9]\d{0,2})?$/.test(split)) return Number(split) || undefined;
  throw new UsageError(`--split takes a number of parts from 1 to 999, not '${split}'`);
}

function writeParts(folder: string, parts: readonly string[]): void {
  try {
    mkdirSync(folder, { recursive: true });
    // Those left from a module of more parts would be linked with these.
    for (const name of readdirSync(folder)) {
      if (Number(/^part-(\d+)\.ll$/.exec(name)?.[1]) >= parts.length) rmSync(join(folder, name));
    }
  } catch (error) {
    throw new ToolError(`cannot write in '${folder}': ${systemReason(error)}`);
  }
  for (const [index, part] of parts.entries()) writeOutput(join(folder, `part-${index}.ll`), part);
}

runTool("mg-translate", async (reporter) => {
  const line = parseFilterCommandLine<Options>(withChunkOptions(cli));
  if (!line) return;
  const split = [line.options.split ?? []].flat().at(-1);
  const count = countOfParts(split ?? "");
  const folder = split === undefined || line.output === "-" ? undefined : line.output;
  if (split !== undefined && line.options.splitInputFile)
    throw new UsageError("--split takes a single module, so not --split-input-file");
  transformChunks(await readInput(line.input), folder ? { options: line.options } : line, reporter, (chunk) => {
    const allowUnregistered = line.options.allowUnregisteredDialect;
    const module = parseModule(chunk.text, { ...chunk, registry: standardRegistry(), allowUnregistered });
    verify(module);
    if (split === undefined) return translateToLLVMIR(module);
    const parts = translateInParts(module, count);
    if (!folder) return parts.join("; -----\n");
    writeParts(folder, parts);
    return "";
  });
});
