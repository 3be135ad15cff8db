import { systemLibraries } from "@mountain-goat/runtime/build";
import { carryOut } from "../carry-out.ts";
import { outputIn } from "../option-values.ts";
import { COMPILE_OPTIONS } from "../options.ts";
import type { Pipe, Word, WorkFile } from "../plan.ts";
import { compiledRuntime } from "../runtime.ts";
import { commandFor, deliverInto, type Job, stepsThroughClang, userFlags, workFile } from "../stages.ts";
import { targetFlags } from "../targets.ts";
import { jobIn, type Subcommand } from "./subcommand.ts";

const headerStep = ({ input, options }: Job, header: WorkFile): Pipe => ({
  kind: "pipe",
  commands: [commandFor("front", options, [input.word, "--header"])],
  stdin: input.receive?.to,
  stdout: header,
});

export const lib: Subcommand = {
  usage: "lib <program>",
  summary: "Build PROG.o, libPROG.so and PROG.h from a program's functions",
  options: [["-o, --output <dir>", "The folder to write in; the current one by default"], ...COMPILE_OPTIONS],
  examples: ["mgc lib layers.mg -o build"],
  async main(line) {
    const job = { ...jobIn(line), isLibrary: true };
    const { input, options } = job;
    const folder = outputIn(line, ".");
    const runtime = await compiledRuntime(options);
    const [code, object, shared] = [workFile(input, ".code.o"), workFile(input, ".o"), { name: `lib${input.name}.so` }];
    const headers = input.firstStage === 1 ? [workFile(input, ".h")] : []; // IR has no source to write one from
    const link = (...args: Word[]): Pipe => ({
      kind: "pipe",
      commands: [commandFor("clang", options, [...targetFlags(options.target), ...args])],
    });
    const build = [
      ...stepsThroughClang(job, code, ["-fPIC", "-c", "-Qunused-arguments"]), // MGC_CFLAGS may be for the linker
      link("-r", code, runtime.object, ...(input.firstStage === 1 ? [] : [runtime.runner]), "-o", object),
      link("-shared", "-fPIC", object, ...options.link, ...systemLibraries, ...userFlags(), "-o", shared),
      ...headers.map((header) => headerStep(job, header)),
    ];
    await carryOut({ build, finish: [object, shared, ...headers].map((file) => deliverInto(folder, file)) }, job);
  },
};
