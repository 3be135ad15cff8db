import { cacheRoot, ToolError, UsageError, writeOutput } from "@mountain-goat/ir-core/tool";
import { type Options, optionsIn, TARGET_OPTIONS } from "../options.ts";
import { compiledRuntime } from "../runtime.ts";
import { compileFlags, linkFlags, loweringFlags, userFlags } from "../stages.ts";
import type { Subcommand } from "./subcommand.ts";

const ANSWERS: Readonly<Record<string, (options: Options) => Promise<readonly string[]>>> = {
  lower: async (options) => loweringFlags(options),
  link: async (options) => [...compileFlags(options), ...linkFlags(await compiledRuntime(options)), ...userFlags()],
  sharedLib: async (options) => [(await compiledRuntime(options)).sharedLibrary],
};

export const flags: Subcommand = {
  usage: "flags",
  summary: "Print what is needed to run a stage by hand",
  options: [
    ["--lower", "Stage 3's flags"],
    ["--link", "All that clang needs, the runtime included"],
    ["--shared-lib", "The path of the runtime as a shared library, for mlir-runner"],
    ...TARGET_OPTIONS,
    ["--clang <command>", "The program that compiles the runtime [MGC_CLANG]"],
  ],
  examples: ["mg-opt $(mgc flags --lower) loops.mlir", "clang-18 prog.ll $(mgc flags --link) -o prog"],
  async main(line) {
    const asked = Object.keys(ANSWERS).filter((name) => line.options[name]);
    if (asked.length !== 1) throw new UsageError("flags takes one of --lower, --link and --shared-lib");
    if (line.options.link && /\s/.test(cacheRoot())) {
      throw new ToolError(
        `a shell would split the runtime's path at the space in '${cacheRoot()}'; set MGC_CACHE to a folder without one`,
      );
    }
    writeOutput("-", `${(await ANSWERS[asked[0]](optionsIn(line))).join(" ")}\n`);
  },
};
