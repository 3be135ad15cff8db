import { existsSync, readFileSync } from "node:fs";
import { optionFlag, type Pass, type PrintOptions, parsePipeline, parseStep, type Step } from "@mountain-goat/ir-core";
import { type ChunkOptions, filterCommandLine, UsageError, withChunkOptions } from "@mountain-goat/ir-core/tool";
import manifest from "../../package.json" with { type: "json" };
import { familyOf, unknownCpu } from "../kernels/target.ts";
import { DEVICES, gpuSteps, LEVELS, profiled } from "../pipelines.ts";
import { CHECKING_OPTIONS, type CheckingOptions } from "./checking.ts";

type Text = string | string[];

export interface Options extends ChunkOptions, CheckingOptions {
  cpu: Text;
  device: Text;
  passPipeline: Text;
  dumpPassPipeline: boolean;
  verifyEach: Text;
  verifyRoundtrip: boolean;
  mlirPrintOpGeneric: boolean;
  mlirPrintDebuginfo: boolean;
  mlirPrintLocalScope: boolean;
  mlirElideElementsattrsIfLarger: Text;
  allowUnregisteredDialect: boolean;
  showDialects: boolean;
  printDialectDocs: Text;
  printPassDocs: boolean;
  mlirPrintIrBefore: Text;
  mlirPrintIrAfter: Text;
  mlirPrintIrBeforeAll: boolean;
  mlirPrintIrAfterAll: boolean;
  mlirPrintIrAfterChange: boolean;
  mlirPrintIrAfterFailure: boolean;
  mlirPrintIrModuleScope: boolean;
  mlirPrintIrTreeDir: Text;
  printDiff: boolean;
  traceRewrites: boolean;
  mlirTiming: boolean;
  mlirPassStatistics: boolean;
  mlirPassPipelineCrashReproducer: Text;
  runReproducer: boolean;
  profile: boolean;
  ptx: Text;
}

const OPTIONS = [
  ["-p, --pass-pipeline <text>", "The passes as one text: builtin.module(func.func(cse),inline)"],
  ["--cpu <name>", "The processor to tune for; the host by default"],
  ["--device <name>", "Where -O0 to -O3 put the tensors: cpu, the default, or cuda"],
  ["--profile", "Add --mg-profile to -O0 to -O3, in its place"],
  ["--ptx <file>", "The compiled kernels, for --mg-lower-gpu-host to embed"],
  ["--dump-pass-pipeline", "List the passes on standard error before running them"],
  ["--verify-each [boolean]", "Verify the IR after every pass, as is the default; if false, only after the last"],
  ["--verify-roundtrip", "Check that the input, printed in each form and read again, is the same"],
  ...CHECKING_OPTIONS,
  ["--mlir-print-op-generic", "Print every op in the generic form"],
  ["--mlir-print-debuginfo", "Print locations"],
  ["--mlir-print-local-scope", "Print no aliases"],
  ["--mlir-elide-elementsattrs-if-larger <count>", "Leave out the elements of larger constants"],
  ["--mlir-print-ir-before <passes>", "Print the IR before these passes, named with commas between"],
  ["--mlir-print-ir-after <passes>", "Print the IR after these passes"],
  ["--mlir-print-ir-before-all", "Print the IR before each pass"],
  ["--mlir-print-ir-after-all", "Print the IR after each pass"],
  ["--mlir-print-ir-after-change", "Print it only after a pass that changed it"],
  ["--mlir-print-ir-after-failure", "Print it only after a pass that failed"],
  ["--mlir-print-ir-module-scope", "Print the whole module, even for a pass that runs on a part"],
  ["--mlir-print-ir-tree-dir <dir>", "Write each of those prints to a file in this folder"],
  ["--print-diff", "Print what each pass changed"],
  ["--trace-rewrites", "Print each rule, fold and conversion that fired, and where"],
  ["--mlir-timing", "Print the time of each pass"],
  ["--mlir-pass-statistics", "Print how many ops each pass added, removed and rewrote"],
  ["--mlir-pass-pipeline-crash-reproducer <file>", "If a pass fails, write its reproducer here, not in the cache"],
  ["--run-reproducer", "Run the passes that the input, a reproducer, names"],
  ["--mlir-disable-threading", "Accepted for mlir-opt's sake: passes always run on one thread"],
  ["--allow-unregistered-dialect", "Let ops, types and attributes of unknown dialects through"],
  ["--load-dialect-plugin <file>", "Load the dialects and passes of a JavaScript module"],
  ["--load-pass-plugin <file>", "The same"],
  ["--show-dialects", "List the dialects"],
  ["--print-dialect-docs <name>", "Print a dialect's reference page"],
  ["--print-pass-docs", "Print the reference page of the passes"],
];

const helpLine = (flag: string, summary: string): string => `  ${flag.padEnd(36)} ${summary}`;

function passHelp({ name, summary, options = {} }: Pass): string[] {
  const settings = Object.entries(options).map(([key, option]) =>
    helpLine(`    ${optionFlag(key)}=${option.initial}`, `  ${option.summary}`),
  );
  return [helpLine(`--${name}`, summary), ...settings];
}

export function commandLine(groups: Readonly<Record<string, readonly Pass[]>>): ReturnType<typeof filterCommandLine> {
  const cli = filterCommandLine({
    name: "mg-opt",
    version: manifest.version,
    summary: "Runs passes on MLIR text, in the order given.",
    examples: [
      "mgfront prog.mg | mg-opt -O2",
      "mg-opt --canonicalize --cse prog.mlir -o smaller.mlir",
      'mg-opt --affine-loop-tile="tile-size=32" loops.mlir',
    ],
    sections: () => ({
      "All of stage 2": Object.entries(LEVELS)
        .map(([name, { summary }]) => helpLine(`-${name}`, summary))
        .join("\n"),
      ...Object.fromEntries(
        Object.entries(groups).map(([title, passes]) => [title, passes.flatMap(passHelp).join("\n")]),
      ),
    }),
  });
  for (const [spelling, meaning] of OPTIONS) cli.option(spelling, meaning);
  return withChunkOptions(cli);
}

/** Of an option that is given twice, the last counts. */
export const lastOf = (given: Text | undefined): string | undefined => [given].flat().at(-1);

function hostCpu(): string {
  const description = existsSync("/proc/cpuinfo") ? readFileSync("/proc/cpuinfo", "latin1") : "";
  return familyOf(process.arch, new Set(/^flags\s*:(.*)/m.exec(description)?.[1].split(" ")));
}

function chosenCpu(given: string = "native"): string {
  const cpu = given === "native" ? hostCpu() : given;
  const problem = unknownCpu(cpu);
  if (problem) throw new UsageError(problem);
  return cpu;
}

function isForGpu({ device: given, profile }: Partial<Options>): boolean {
  const device = lastOf(given) ?? "cpu";
  if (!DEVICES.some((known) => known === device))
    throw new UsageError(`--device takes ${DEVICES.join(" or ")}, not '${device}'`);
  if (device !== "cpu" && profile) throw new UsageError(`--profile cannot be used with --device=${device}`);
  return device !== "cpu";
}

/** `flags` are those of passes and levels, in order. */
export function stepsOf(flags: readonly string[], options: Partial<Options>, known: ReadonlyMap<string, Pass>): Step[] {
  const cpu = chosenCpu(lastOf(options.cpu));
  const forGpu = isForGpu(options);
  const forCpu = (pass: Pass): Pass =>
    pass.options?.cpu ? { ...pass, options: { ...pass.options, cpu: { ...pass.options.cpu, initial: cpu } } } : pass;
  const passes = new Map([...known].map(([name, pass]) => [name, forCpu(pass)]));
  const pipeline = lastOf(options.passPipeline);
  if (pipeline !== undefined && flags.length > 0)
    throw new UsageError(`--pass-pipeline cannot be used with ${flags[0]}`);
  if (options.profile && !flags.some((flag) => Object.hasOwn(LEVELS, flag.replace(/^-+/, ""))))
    throw new UsageError("--profile needs one of -O0 to -O3; in a list of passes, name --mg-profile");
  if (pipeline !== undefined) return parsePipeline(pipeline, passes);
  return flags.flatMap((flag) => {
    const [name, settings = ""] = flag.replace(/^-+/, "").split(/=(.*)/s);
    const pass = passes.get(name);
    if (pass) return [parseStep(pass, settings)];
    const steps = forGpu ? gpuSteps(name) : LEVELS[name].steps(cpu);
    return options.profile ? profiled(steps) : steps;
  });
}

export function printOptionsOf(options: Partial<Options>): PrintOptions {
  const limit = lastOf(options.mlirElideElementsattrsIfLarger);
  if (limit !== undefined && !/^\d+$/.test(limit))
    throw new UsageError(`--mlir-elide-elementsattrs-if-larger takes a count, not '${limit}'`);
  return {
    generic: options.mlirPrintOpGeneric,
    debugInfo: options.mlirPrintDebuginfo,
    localScope: options.mlirPrintLocalScope,
    ...(limit !== undefined && { elideElementsLargerThan: Number(limit) }),
  };
}
