import { UsageError } from "@mountain-goat/ir-core/tool";
import { carryOut } from "../carry-out.ts";
import { openInput } from "../input.ts";
import { choiceIn, outputIn } from "../option-values.ts";
import { COMPILE_OPTIONS, optionsIn } from "../options.ts";
import { stepsToPtx } from "../stages.ts";
import { STAGES } from "../toolchain.ts";
import type { Subcommand } from "./subcommand.ts";

export const ptx: Subcommand = {
  usage: "ptx <program>",
  summary: "Print the GPU kernels of main, and of every def that lib would export",
  options: [["-o, --output <file>", "Write here, not to standard output"], ...COMPILE_OPTIONS],
  examples: ["mgc ptx prog.mg", "mgc ptx layers.mg -o layers.ptx"],
  async main(line) {
    const options = optionsIn(line, choiceIn(line, "device", ["cuda"]) ?? "cuda");
    const job = { options, input: openInput(line.args[0]), exportsToo: true };
    if (job.input.firstStage > STAGES.opt.number)
      throw new UsageError(`'${line.args[0]}' is LLVM IR, which is past the stage that makes kernels`);
    const { steps, text } = stepsToPtx(job);
    await carryOut({ build: steps, finish: [{ kind: "deliver", from: text, to: outputIn(line, "-") }] }, job);
  },
};
