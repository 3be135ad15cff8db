import { UsageError } from "@mountain-goat/ir-core/tool";
import { carryOut } from "../carry-out.ts";
import { choiceIn, outputIn } from "../option-values.ts";
import { COMPILE_OPTIONS } from "../options.ts";
import type { Step, WorkFile } from "../plan.ts";
import { compiledCpuCheck, linkFlags } from "../runtime.ts";
import { PROFILE_OPTION } from "../stage-two.ts";
import { type Job, stepsThroughClang, stepsThroughLinker, workFile } from "../stages.ts";
import { jobIn, type Subcommand } from "./subcommand.ts";

export async function stepsToExecutable(job: Job): Promise<{ steps: Step[]; executable: WorkFile }> {
  const executable = workFile(job.input, ".exe");
  const runtime = await linkFlags(job.options);
  const libraries = [...job.options.link, ...(await compiledCpuCheck(job)), ...runtime];
  return { steps: stepsThroughLinker(job, executable, libraries), executable };
}

/** What clang can write short of linking: the program's own code, with no runtime. */
const UNLINKED: Readonly<Record<string, { readonly ending: string; readonly flags: readonly string[] }>> = {
  obj: { ending: ".o", flags: ["-c"] },
  asm: { ending: ".s", flags: ["-S"] },
  bc: { ending: ".bc", flags: ["-c", "-emit-llvm"] },
  llvm: { ending: ".ll", flags: ["-S", "-emit-llvm"] },
};

interface Product {
  readonly steps: Step[];
  readonly file: WorkFile;
  readonly defaultName: string;
}

async function linked(job: Job): Promise<Product> {
  const { steps, executable } = await stepsToExecutable(job);
  return { steps, file: executable, defaultName: job.input.receive ? "a.out" : job.input.name };
}

function unlinked(job: Job, kind: string): Product {
  const { input, options } = job;
  if (options.link.length > 0) throw new UsageError(`--emit ${kind} links nothing, so it takes no --link`);
  const { ending, flags } = UNLINKED[kind];
  const file = workFile(input, `.clang${ending}`); // PROG.ll is stage 4's
  const steps = stepsThroughClang(job, file, [...flags, "-Qunused-arguments"]); // MGC_CFLAGS may be for the linker
  return { steps, file, defaultName: (input.receive ? "a" : input.name) + ending };
}

export const build: Subcommand = {
  usage: "build <program>",
  summary: "Build an executable that needs only libc, or an object, assembly or LLVM IR",
  options: [
    ["--emit <kind>", "exe, obj, asm, bc or llvm; only exe, the default, is linked, and llvm is as clang optimised it"],
    ["-o, --output <file>", "By default PROG, PROG.o, PROG.s, PROG.bc or PROG.ll; - is standard output"],
    PROFILE_OPTION,
    ...COMPILE_OPTIONS,
  ],
  examples: ["mgc build prog.mg -o prog --cpu x86-64-v3", "mgc build prog.mg --emit asm --target aarch64 -o -"],
  async main(line) {
    const kind = choiceIn(line, "emit", ["exe", ...Object.keys(UNLINKED)]) ?? "exe";
    const job = jobIn(line);
    const { steps, file, defaultName } = kind === "exe" ? await linked(job) : unlinked(job, kind);
    await carryOut({ build: steps, finish: [{ kind: "deliver", from: file, to: outputIn(line, defaultName) }] }, job);
  },
};
