import { carryOut } from "../carry-out.ts";
import { outputIn } from "../option-values.ts";
import { COMPILE_OPTIONS } from "../options.ts";
import type { Step, WorkFile } from "../plan.ts";
import { compiledRuntime } from "../runtime.ts";
import { PROFILE_OPTION } from "../stage-two.ts";
import { type Job, linkFlags, stepsThroughLinker, workFile } from "../stages.ts";
import { jobIn, type Subcommand } from "./subcommand.ts";

export async function stepsToExecutable(job: Job): Promise<{ steps: Step[]; executable: WorkFile }> {
  const executable = workFile(job.input, ".exe");
  const runtime = await compiledRuntime(job.options);
  return {
    steps: stepsThroughLinker(job, executable, [...job.options.link, ...linkFlags(runtime)]),
    executable,
  };
}

export const build: Subcommand = {
  usage: "build <program>",
  summary: "Build an executable that needs only libc",
  options: [
    ["-o, --output <file>", "The executable; by default the program's name less its ending"],
    PROFILE_OPTION,
    ...COMPILE_OPTIONS,
  ],
  examples: ["mgc build prog.mg -o prog --cpu x86-64-v3"],
  async main(line) {
    const job = jobIn(line);
    const to = outputIn(line, job.input.receive ? "a.out" : job.input.name);
    const { steps, executable } = await stepsToExecutable(job);
    await carryOut({ build: steps, finish: [{ kind: "deliver", from: executable, to }] }, job);
  },
};
