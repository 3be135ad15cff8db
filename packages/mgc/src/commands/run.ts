import { carryOut } from "../carry-out.ts";
import { choiceIn } from "../option-values.ts";
import { COMPILE_OPTIONS } from "../options.ts";
import type { Execute } from "../plan.ts";
import { stepsToExecutable } from "./build.ts";
import { jobIn, type Subcommand } from "./subcommand.ts";

export const run: Subcommand = {
  usage: "run <program> [...arguments]",
  summary: "Build a program and run it",
  options: [["--print <format>", "plain, json or memref [MG_PRINT]"], ...COMPILE_OPTIONS],
  examples: ["mgc run prog.mg --print json", "mgc run prog.mg --lower mlir-opt-19 --keep stages"],
  async main(line) {
    const format = choiceIn(line, "print", ["plain", "json", "memref"]);
    const job = jobIn(line);
    const { steps, executable } = await stepsToExecutable(job);
    const env: Execute["env"] = format ? { MG_PRINT: format } : {};
    const execute: Execute = { kind: "execute", program: executable, args: line.args.slice(1), env };
    await carryOut({ build: steps, finish: [execute] }, job);
  },
};
