import { UsageError } from "@mountain-goat/ir-core/tool";
import { carryOut } from "../carry-out.ts";
import { choiceIn, outputIn } from "../option-values.ts";
import { COMPILE_OPTIONS } from "../options.ts";
import { stepsToText } from "../stages.ts";
import { jobIn, type Subcommand } from "./subcommand.ts";

export const mlir: Subcommand = {
  usage: "mlir <program>",
  summary: "Print a stage's output",
  options: [
    ["--stage <number>", "1: the mg dialect; 2: loops; 3: the llvm dialect; 4: LLVM IR. By default the first to run"],
    ["-o, --output <file>", "Write here, not to standard output"],
    ...COMPILE_OPTIONS,
  ],
  examples: ["mgc mlir prog.mg", "mgc mlir prog.mg --stage 2 -O0"],
  async main(line) {
    const chosen = choiceIn(line, "stage", ["1", "2", "3", "4"]);
    const job = jobIn(line);
    const { firstStage } = job.input;
    const stage = Number(chosen ?? Math.min(firstStage, 4));
    if (stage < firstStage) {
      throw new UsageError(`'${line.args[0]}' enters at stage ${firstStage}, so stage ${stage} does not run`);
    }
    const { steps, text } = stepsToText(job, stage);
    const uncached = { ...job, options: { ...job.options, cache: false } }; // text is large and seldom wanted twice
    await carryOut({ build: steps, finish: [{ kind: "deliver", from: text, to: outputIn(line, "-") }] }, uncached);
  },
};
