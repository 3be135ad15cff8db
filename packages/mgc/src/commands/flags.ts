import { cacheRoot, ToolError, UsageError, writeOutput } from "@mountain-goat/ir-core/tool";
import { DEVICE_LOWERING_FLAGS, PTX_FLAGS } from "../device.ts";
import { type Options, optionsIn, TARGET_OPTIONS } from "../options.ts";
import { compiledRuntime, linkFlags } from "../runtime.ts";
import { compileFlags, loweringFlags, userFlags } from "../stages.ts";
import type { Subcommand } from "./subcommand.ts";

const ANSWERS: Readonly<Record<string, (options: Options) => Promise<readonly string[]>>> = {
  lower: async (options) => loweringFlags(options),
  link: async (options) => [...compileFlags(options), ...(await linkFlags(options)), ...userFlags()],
  sharedLib: async (options) => [(await compiledRuntime(options)).sharedLibrary],
  lowerDevice: async () => DEVICE_LOWERING_FLAGS,
  ptx: async () => PTX_FLAGS,
};

export const flags: Subcommand = {
  usage: "flags",
  summary: "Print what is needed to run a stage by hand",
  options: [
    ["--lower", "Stage 3's flags"],
    ["--link", "All that clang needs, the runtime included"],
    ["--shared-lib", "The path of the runtime as a shared library, for mlir-runner"],
    ["--lower-device", "Stage 3's flags for a GPU's kernels"],
    ["--ptx", "What clang needs to compile those kernels to PTX"],
    ...TARGET_OPTIONS,
    ["--clang <command>", "The program that compiles the runtime [MGC_CLANG]"],
  ],
  examples: ["mg-opt $(mgc flags --lower) loops.mlir", "clang-18 prog.ll $(mgc flags --link) -o prog"],
  async main(line) {
    const asked = Object.keys(ANSWERS).filter((name) => line.options[name]);
    if (asked.length !== 1)
      throw new UsageError("flags takes one of --lower, --link, --shared-lib, --lower-device and --ptx");
    const options = optionsIn(line);
    if (line.options.sharedLib && options.usesGpu) throw new UsageError("the shared runtime is for the CPU alone");
    if (line.options.link && /\s/.test(cacheRoot())) {
      throw new ToolError(
        `a shell would split the runtime's path at the space in '${cacheRoot()}'; set MGC_CACHE to a folder without one`,
      );
    }
    writeOutput("-", `${(await ANSWERS[asked[0]](options)).join(" ")}\n`);
  },
};
