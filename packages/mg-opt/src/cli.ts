import { existsSync, readFileSync } from "node:fs";
import { describeStep, parseModule, parseStep, printOp, runPasses, type Step, verify } from "@mountain-goat/ir-core";
import { standardRegistry } from "@mountain-goat/ir-core/dialects";
import {
  filterCommandLine,
  parseFilterCommandLine,
  readInput,
  runTool,
  UsageError,
  writeOutput,
} from "@mountain-goat/ir-core/tool";
import manifest from "../package.json" with { type: "json" };
import { familyOf, unknownCpu } from "./kernels/target.ts";
import { PASS_GROUPS, passesByName } from "./passes.ts";
import { LEVELS } from "./pipelines.ts";

interface Options {
  cpu: string | string[];
  dumpPassPipeline: boolean;
  verifyEach: string;
  mlirPrintOpGeneric: boolean;
  mlirPrintDebuginfo: boolean;
  mlirPrintLocalScope: boolean;
  allowUnregisteredDialect: boolean;
}

const helpLine = (flag: string, summary: string): string => `  ${flag.padEnd(32)} ${summary}`;

const cli = filterCommandLine({
  name: "mg-opt",
  version: manifest.version,
  summary: "Runs passes on MLIR text, in the order given.",
  examples: ["mgfront prog.mg | mg-opt -O2", "mg-opt --canonicalize --cse prog.mlir -o smaller.mlir"],
  sections: () => ({
    "All of stage 2": Object.entries(LEVELS)
      .map(([name, { summary }]) => helpLine(`-${name}`, summary))
      .join("\n"),
    ...Object.fromEntries(
      Object.entries(PASS_GROUPS).map(([title, passes]) => [
        title,
        passes.map(({ name, summary }) => helpLine(`--${name}`, summary)).join("\n"),
      ]),
    ),
  }),
})
  .option("--cpu <name>", "The processor to tune for; the host by default")
  .option("--dump-pass-pipeline", "List the passes on standard error before running them")
  .option("--verify-each [boolean]", "Verify the IR after every pass, as is the default; if false, only after the last")
  .option("--mlir-print-op-generic", "Print every op in the generic form")
  .option("--mlir-print-debuginfo", "Print locations")
  .option("--mlir-print-local-scope", "Print no aliases")
  .option("--allow-unregistered-dialect", "Let ops of unknown dialects through");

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

function stepsOf(flag: string, cpu: string): Step[] {
  const [name, settings = ""] = flag.replace(/^-+/, "").split(/=(.*)/s);
  const pass = passesByName.get(name);
  return pass ? [parseStep(pass, pass.options?.cpu ? `cpu=${cpu} ${settings}` : settings)] : LEVELS[name].steps(cpu);
}

runTool("mg-opt", async (reporter) => {
  const line = parseFilterCommandLine<Options>(cli, [...passesByName.keys(), ...Object.keys(LEVELS)]);
  if (!line) return;
  const { options } = line;
  const cpu = chosenCpu([options.cpu].flat().at(-1));
  const steps = line.ordered.flatMap((flag) => stepsOf(flag, cpu));
  if (options.dumpPassPipeline) {
    process.stderr.write(
      `Pass Manager with ${steps.length} passes:\nbuiltin.module(${steps.map(describeStep).join(",")})\n`,
    );
  }
  const source = await readInput(line.input);
  reporter.remember(source);
  const registry = standardRegistry();
  const module = parseModule(source.text, {
    registry,
    file: source.file,
    allowUnregistered: options.allowUnregisteredDialect,
  });
  verify(module);
  runPasses(module, steps, {
    registry,
    report: reporter.report,
    verifyEach: !/^(false|0)$/i.test(options.verifyEach ?? ""),
  });
  const text = printOp(module, {
    generic: options.mlirPrintOpGeneric,
    debugInfo: options.mlirPrintDebuginfo,
    localScope: options.mlirPrintLocalScope,
  });
  writeOutput(line.output, options.mlirPrintLocalScope ? text : `${text}\n`);
});
