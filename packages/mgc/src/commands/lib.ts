import { carryOut } from "../carry-out.ts";
import { outputIn } from "../option-values.ts";
import { COMPILE_OPTIONS } from "../options.ts";
import type { Pipe, Step, Word, WorkFile } from "../plan.ts";
import { compiledCpuCheck, compiledDeviceRuntime, compiledRuntime, librariesFor } from "../runtime.ts";
import { commandFor, deliverInto, type Job, stepsThroughClang, userFlags, workFile } from "../stages.ts";
import { targetFlags } from "../targets.ts";
import { jobIn, type Subcommand } from "./subcommand.ts";

/** What `mgfront --emit` writes for each suffix. */
const INTERFACES = { ".h": "header", ".py": "python" } as const;

/** Builds PROG.o and libPROG.so in the work folder. */
export async function libraryPlan(program: Job): Promise<{ build: Step[]; object: WorkFile; shared: WorkFile }> {
  const job = { ...program, isLibrary: true };
  const { input, options } = job;
  const runtime = await compiledRuntime(options);
  const extras = [...(await compiledCpuCheck(job)), ...(await compiledDeviceRuntime(options))];
  const [code, object, shared] = [workFile(input, ".code.o"), workFile(input, ".o"), { name: `lib${input.name}.so` }];
  const link = (...args: Word[]): Pipe => ({
    kind: "pipe",
    commands: [commandFor("clang", options, [...targetFlags(options.target), ...args])],
  });
  const build = [
    ...stepsThroughClang(job, code, ["-fPIC", "-c", "-Qunused-arguments"]), // MGC_CFLAGS may be for the linker
    link("-r", code, ...extras, runtime.object, ...(input.firstStage === 1 ? [] : [runtime.runner]), "-o", object),
    link("-shared", "-fPIC", object, ...options.link, ...librariesFor(options), ...userFlags(), "-o", shared),
  ];
  return { build, object, shared };
}

/** IR has no source to write them from. */
function interfaceSteps({ input, options }: Job): (Pipe & { stdout: WorkFile })[] {
  return Object.entries(input.firstStage === 1 ? INTERFACES : {}).map(([suffix, kind]) => ({
    kind: "pipe",
    commands: [commandFor("front", options, [input.word, `--emit=${kind}`, `--name=${input.name}`])],
    stdin: input.receive?.to,
    stdout: workFile(input, suffix),
  }));
}

export const lib: Subcommand = {
  usage: "lib <program>",
  summary: "Build PROG.o, libPROG.so, PROG.h and PROG.py from a program's functions",
  options: [["-o, --output <dir>", "The folder to write in; the current one by default"], ...COMPILE_OPTIONS],
  examples: ["mgc lib layers.mg -o build"],
  async main(line) {
    const job = jobIn(line);
    const folder = outputIn(line, ".");
    const { build, object, shared } = await libraryPlan(job);
    const interfaces = interfaceSteps(job);
    const files = [object, shared, ...interfaces.map(({ stdout }) => stdout)];
    await carryOut({ build: [...build, ...interfaces], finish: files.map((file) => deliverInto(folder, file)) }, job);
  },
};
