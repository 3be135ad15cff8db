// The options that change what stage 2 does, and the flags that they become.
import { splitWords, UsageError } from "@mountain-goat/ir-core/tool";
import { asPathWord } from "./input.ts";
import { choiceIn, type Line, type OptionHelp, valuesIn } from "./option-values.ts";

export const STAGE_TWO_OPTIONS: readonly OptionHelp[] = [
  ["--passes <flags>", "An experiment: stage 2 is the plain lowering and then these passes; -O reaches clang only"],
  ["--matmul-order <order>", "The same, with the loops of products in the order ijk or ikj"],
  ["--plugin <file>", "Load a JavaScript plugin into stage 2"],
  ["--mg-passes <flags>", "Passes to run first, on the mg dialect"],
  ["--fast-math [flags]", "Let clang reorder float arithmetic: reassoc,contract, or as --fast-math=FLAGS"],
  ["--outline, --no-outline", "Have equal nests of the plain lowering share a function"],
  ["--reverse-loops, --no-reverse-loops", "Accepted; loops are always lowered in linear time"],
];

/** For the commands that make a program with a `main`. */
export const PROFILE_OPTION: OptionHelp = [
  "--profile",
  "Have the program print each kernel's line, time, GFLOP/s and GB/s on standard error as it ends",
];

/** Of `--NAME` and `--no-NAME`, the last counts, so they come to us as words. */
export const SWITCHES = ["outline", "no-outline", "reverse-loops", "no-reverse-loops"];

/** Users write a list of passes with its dashes or without. */
function passesIn(line: Line, option: string): string[] {
  const words = valuesIn(line, option).flatMap(splitWords);
  const stray = words.find((word) => !/^-*[\w][\w-]*(=|$)/.test(word));
  if (stray) throw new UsageError(`expected a pass such as --cse, but got '${stray}'`);
  return words.map((word) => (word.startsWith("-") ? word : `--${word}`));
}

export const pluginFlags = (line: Line): string[] =>
  valuesIn(line, "plugin").flatMap((file) => ["--load-pass-plugin", asPathWord(file)]);

export function stageTwoFlags(line: Line, level: number, usesGpu: boolean): string[] {
  const order = choiceIn(line, "matmulOrder", ["ijk", "ikj"]);
  const isExperiment = order !== undefined || valuesIn(line, "passes").length > 0;
  if (isExperiment && usesGpu)
    throw new UsageError("--passes and --matmul-order change the CPU's loops, so they cannot go with a GPU");
  const plain = [
    "--mg-autodiff",
    ...(line.options.profile ? ["--mg-profile"] : []),
    `--convert-mg-to-affine${order ? `=matmul-order=${order}` : ""}`,
    ...passesIn(line, "passes"),
    "--mg-wrap-main",
  ];
  const fastMath = valuesIn(line, "fastMath").at(-1);
  return [
    ...pluginFlags(line),
    ...passesIn(line, "mgPasses"),
    ...(isExperiment ? plain : [`-O${level}`, ...(line.options.profile ? ["--profile"] : [])]),
    ...(fastMath === undefined ? [] : [`--mg-set-fastmath${fastMath && `=flags=${fastMath}`}`]),
    ...(line.ordered.findLast((word) => word.endsWith("outline")) === "--outline" ? ["--mg-outline-loops"] : []),
  ];
}
