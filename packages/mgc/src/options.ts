// Every option, once: its spelling and help, and what it means. A command lists those that it takes.
import { UsageError } from "@mountain-goat/ir-core/tool";
import { asPathWord } from "./input.ts";
import { choiceIn, type Line, type OptionHelp, valueIn, valuesIn } from "./option-values.ts";
import { STAGE_TWO_OPTIONS, SWITCHES, stageTwoFlags } from "./stage-two.ts";
import { cpuFor, type Target, targetNamed } from "./targets.ts";
import { STAGE_NAMES, STAGES, type Swaps } from "./toolchain.ts";

export const TARGET_OPTIONS: readonly OptionHelp[] = [
  ["-O0, -O1, -O2, -O3", "-O2, the default, is the tuned path; -O0 is the plain lowering and exact arithmetic"],
  ["--cpu <name>", "The CPU to tune for and compile for; this machine's by default"],
  ["--target <triple>", "aarch64-linux-gnu or x86_64-linux-gnu; this machine's by default"],
  ["--device <name>", "cpu or cuda; with cuda, tensors are kept and computed on an NVIDIA GPU"],
  ["-g", "Keep source lines, for gdb and perf"],
];

export const SWAP_OPTIONS = STAGE_NAMES.map((name): OptionHelp => {
  const { number, tool, variable } = STAGES[name];
  return [`--${name} <command>`, `The program for stage ${number}, in place of ${tool} [${variable}]`];
});

export const FRONT_OPTION = SWAP_OPTIONS[STAGE_NAMES.indexOf("front")];

export const COMPILE_OPTIONS: readonly OptionHelp[] = [
  ...TARGET_OPTIONS,
  ...STAGE_TWO_OPTIONS,
  ...SWAP_OPTIONS,
  ["--link <file>", "A C file, object or library that defines what the program declares; may be repeated"],
  ["--keep <dir>", "Keep each stage's output in this folder [MGC_KEEP]"],
  ["--no-cache", "Neither use nor add to the cache of builds, whose folder is MGC_CACHE"],
  ["--time", "Build afresh, a stage at a time, and print the time of each on standard error"],
  ["-###", "Print the plan as a shell script, and do not run it"],
  ["-v, --verbose", "Print the plan on standard error, and run it"],
];

/** cac cannot read these, so they come to us as words. */
export const WORD_OPTIONS: readonly string[] = ["O0", "O1", "O2", "O3", "###", ...SWITCHES];

export interface Options {
  readonly level: number;
  readonly target: Target;
  /** Undefined for the host. */
  readonly cpu?: string;
  readonly usesGpu: boolean;
  /** The passes of stage 2, and the plugins that they need. */
  readonly stageTwo: readonly string[];
  readonly swaps: Swaps;
  readonly link: readonly string[];
  readonly keep?: string;
  readonly cache: boolean;
  readonly debugInfo: boolean;
  readonly time: boolean;
  readonly dryRun: boolean;
  readonly verbose: boolean;
}

export function optionsIn(line: Line, device = choiceIn(line, "device", ["cpu", "cuda"])): Options {
  const valued = line.ordered.find((word) => word.includes("="));
  if (valued) throw new UsageError(`${valued.split("=")[0]} takes no value`);
  const target = targetNamed(valueIn(line, "target"));
  const level = Number(line.ordered.findLast((word) => word.startsWith("-O"))?.slice(2) ?? 2);
  return {
    level,
    usesGpu: device === "cuda",
    stageTwo: stageTwoFlags(line, level, device === "cuda"),
    target,
    cpu: cpuFor(target, valueIn(line, "cpu")),
    swaps: Object.fromEntries(STAGE_NAMES.map((name) => [name, valueIn(line, name)])),
    link: valuesIn(line, "link").map(asPathWord),
    keep: valueIn(line, "keep") ?? process.env.MGC_KEEP,
    // The cache cannot see what a plugin imports.
    cache: line.options.cache !== false && valuesIn(line, "plugin").length === 0,
    debugInfo: Boolean(line.options.g),
    time: Boolean(line.options.time),
    dryRun: line.ordered.includes("-###"),
    verbose: Boolean(line.options.verbose),
  };
}
