import { UsageError } from "@mountain-goat/ir-core/tool";
import { carryOut } from "../carry-out.ts";
import { FRONT_OPTION } from "../options.ts";
import { stepsOfFront } from "../stages.ts";
import { jobIn, type Subcommand } from "./subcommand.ts";

export const check: Subcommand = {
  usage: "check <program>",
  summary: "Report a program's errors and warnings, without building it",
  options: [FRONT_OPTION],
  examples: ["mgc check prog.mg"],
  async main(line) {
    const { input, options } = jobIn(line);
    if (input.firstStage !== 1) throw new UsageError(`cannot check '${line.args[0]}': it is not Mountain Goat`);
    const job = { input, options: { ...options, cache: false } }; // a build from the cache says nothing
    await carryOut({ build: stepsOfFront(job, ["--warn-unused"]).steps, finish: [] }, job);
  },
};
