// Every option, once: its spelling and help, and what it means. A command lists those that it takes.
import { type CommandLine, didYouMean, UsageError } from "@mountain-goat/ir-core/tool";
import { asPathWord } from "./input.ts";
import { STAGE_NAMES, STAGES, type Swaps } from "./toolchain.ts";

export type OptionHelp = readonly [spelling: string, meaning: string];

export const TARGET_OPTIONS: readonly OptionHelp[] = [
  ["-O0, -O1, -O2, -O3", "-O2, the default, is the tuned path; -O0 is the plain lowering and exact arithmetic"],
  ["--cpu <name>", "The CPU to tune for and compile for; this machine's by default"],
];

export const SWAP_OPTIONS = STAGE_NAMES.map((name): OptionHelp => {
  const { number, tool, variable } = STAGES[name];
  return [`--${name} <command>`, `The program for stage ${number}, in place of ${tool} [${variable}]`];
});

export const COMPILE_OPTIONS: readonly OptionHelp[] = [
  ...TARGET_OPTIONS,
  ...SWAP_OPTIONS,
  ["--keep <dir>", "Keep each stage's output in this folder [MGC_KEEP]"],
  ["--no-cache", "Neither use nor add to the cache of builds, whose folder is MGC_CACHE"],
  ["-###", "Print the plan as a shell script, and do not run it"],
  ["-v, --verbose", "Print the plan on standard error, and run it"],
];

/** cac cannot read these, so they come to us as words. */
export const WORD_OPTIONS: readonly string[] = ["O0", "O1", "O2", "O3", "###"];

export type Line = CommandLine<Record<string, string | boolean | (string | boolean)[]>>;

/** Of an option that is given twice, the last counts. */
export function valueIn({ options }: Line, name: string): string | undefined {
  const value = [options[name]].flat().at(-1);
  if (value === "") throw new UsageError(`--${name} needs a value`);
  return typeof value === "string" ? value : undefined;
}

export function choiceIn(line: Line, name: string, choices: readonly string[]): string | undefined {
  const value = valueIn(line, name);
  if (value === undefined || choices.includes(value)) return value;
  throw new UsageError(`--${name} takes one of ${choices.join(", ")}, not '${value}'${didYouMean(value, choices)}`);
}

export const outputIn = (line: Line, otherwise: string): string => asPathWord(valueIn(line, "output") ?? otherwise);

export interface Options {
  readonly level: number;
  /** Undefined for the host. */
  readonly cpu?: string;
  readonly swaps: Swaps;
  readonly keep?: string;
  readonly cache: boolean;
  readonly dryRun: boolean;
  readonly verbose: boolean;
}

export function optionsIn(line: Line): Options {
  const valued = line.ordered.find((word) => word.includes("="));
  if (valued) throw new UsageError(`${valued.split("=")[0]} takes no value`);
  const cpu = valueIn(line, "cpu");
  return {
    level: Number(line.ordered.findLast((word) => word.startsWith("-O"))?.slice(2) ?? 2),
    cpu: cpu === "native" ? undefined : cpu,
    swaps: Object.fromEntries(STAGE_NAMES.map((name) => [name, valueIn(line, name)])),
    keep: valueIn(line, "keep") ?? process.env.MGC_KEEP,
    cache: line.options.cache !== false,
    dryRun: line.ordered.includes("-###"),
    verbose: Boolean(line.options.verbose),
  };
}
