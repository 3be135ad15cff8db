import { UsageError } from "@mountain-goat/ir-core/tool";
import { carryOut } from "../carry-out.ts";
import { choiceIn, type Line } from "../option-values.ts";
import { COMPILE_OPTIONS } from "../options.ts";
import type { Execute, Step } from "../plan.ts";
import { PROFILE_OPTION, pluginFlags } from "../stage-two.ts";
import { type Job, stepsToText } from "../stages.ts";
import { launcherFor } from "../targets.ts";
import { HOW_TO_GET_CLANG, hasClang, INTERPRETER, STAGES } from "../toolchain.ts";
import { stepsToExecutable } from "./build.ts";
import { jobIn, type Subcommand } from "./subcommand.ts";

/** What builds the program, and the command that starts it, less the program's own arguments. */
type Start = { readonly steps: Step[] } & Pick<Execute, "program" | "isOurs" | "args">;

function whyOnlyCompiled({ input, options }: Job): string | undefined {
  if (input.firstStage > STAGES.opt.number) return "LLVM IR";
  return options.link.length > 0 ? "the code that --link names" : undefined;
}

function isInterpreted(line: Line, job: Job): boolean {
  const obstacle = whyOnlyCompiled(job);
  if (line.options.interpret && obstacle) throw new UsageError(`--interpret cannot run ${obstacle}`);
  if (line.options.interpret) return true;
  if (obstacle || hasClang(job.options.swaps)) return false;
  process.stderr.write(
    `mgc: note: no clang was found, so the program is interpreted, which is slow; get one with ${HOW_TO_GET_CLANG}\n`,
  );
  return true;
}

function interpreted(line: Line, job: Job): Start {
  const { steps, text } = stepsToText({ ...job, keepsLocations: true }, STAGES.opt.number);
  return { steps, program: INTERPRETER, isOurs: true, args: [...pluginFlags(line), text, "--"] };
}

async function compiled(job: Job): Promise<Start> {
  const launcher = launcherFor(job.options.target);
  const { steps, executable } = await stepsToExecutable(job);
  const [program, ...args] = [...launcher, executable];
  return { steps, program, args };
}

export const run: Subcommand = {
  usage: "run <program> [...arguments]",
  summary: "Build a program and run it",
  options: [
    ["--print <format>", "plain, json or memref [MG_PRINT]"],
    ["--interpret", "Run stage 2's output in mg-run, which needs no clang and checks every access"],
    PROFILE_OPTION,
    ...COMPILE_OPTIONS,
  ],
  examples: ["mgc run prog.mg --print json", "mgc run prog.mg --lower mlir-opt-19 --keep stages"],
  async main(line) {
    const format = choiceIn(line, "print", ["plain", "json", "memref"]);
    const job = jobIn(line);
    const { steps, args, ...command } = isInterpreted(line, job) ? interpreted(line, job) : await compiled(job);
    const env: Execute["env"] = format ? { MG_PRINT: format } : {};
    const execute: Execute = { kind: "execute", ...command, args: [...args, ...line.args.slice(1)], env };
    await carryOut({ build: steps, finish: [execute] }, job);
  },
};
