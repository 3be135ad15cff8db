import { basename } from "node:path";
import { isatty } from "node:tty";
import {
  filterCommandLine,
  parseCommandLine,
  type Reporter,
  readInput,
  UsageError,
  writeOutput,
} from "@mountain-goat/ir-core/tool";
import { type Host, ProgramExit } from "@mountain-goat/runtime/portable";
import manifest from "../../package.json" with { type: "json" };
import { interpret } from "../interpreter/index.ts";
import { type ModuleOptions, numberIn, readModule, runModuleTool, withModuleOptions } from "./module-tool.ts";
import { readDataFile, StandardOutput, writeDataFile } from "./node-host.ts";

interface Options extends ModuleOptions {
  output: string | string[];
  maxSteps: string | string[];
}

const SUMMARY = `Interprets the IR of stage 1, 2 or 3, and exits with the program's status. A stray access, a read of unset
memory, a use after free and a leak are errors, at their locations. MG_PRINT chooses the print format.`;

const commandLine = (): ReturnType<typeof filterCommandLine> =>
  withModuleOptions(
    filterCommandLine({
      name: "mg-run",
      version: manifest.version,
      summary: SUMMARY,
      examples: [
        "mgfront prog.mg | mg-run",
        "mg-run fit.mlir x=features.csv rate=0.05",
        "mg-run fit.mlir -- --help   # the program's own usage",
      ],
    }),
  )
    .usage(`[options] [FILE] [NAME=VALUE...]\n\n${SUMMARY}`)
    .option("--max-steps <count>", "Stop a program that runs longer, with an error");

async function main(reporter: Reporter, pluginFiles: readonly string[]): Promise<void> {
  const cli = commandLine();
  const line = parseCommandLine<Options>(cli, process.argv.slice(2));
  if (!line) return;
  const [file, ...args] = line.args;
  if (file === undefined && isatty(0)) {
    cli.outputHelp();
    process.exitCode = 2;
    return;
  }
  const [target = "-", another] = [line.options.output ?? []].flat();
  if (another !== undefined) throw new UsageError("-o may be given only once");
  const maxSteps = numberIn(line.options.maxSteps, "--max-steps");
  const source = await readInput(file);
  const { module, registry } = readModule(source, line.options, pluginFiles, reporter);

  const standard = new StandardOutput();
  const kept: string[] = [];
  const host: Host = {
    name: basename(source.file).replace(/(\.affine|\.llvm)?\.mlir$/, ""),
    args,
    env: process.env,
    stdout: (text) => (target === "-" ? standard.write(text) : void kept.push(text)),
    stderr(text) {
      standard.flush();
      process.stderr.write(text);
    },
    readFile: readDataFile,
    writeFile(path, bytes) {
      standard.flush(); // the path may be standard output's
      writeDataFile(path, bytes);
    },
  };
  try {
    try {
      process.exitCode = interpret(module, { registry, host, maxSteps });
    } finally {
      standard.flush();
    }
  } catch (error) {
    if (!(error instanceof ProgramExit)) throw error;
    process.exitCode = error.status;
  }
  if (process.exitCode === 0 && target !== "-") writeOutput(target, kept.join(""));
}

runModuleTool("mg-run", main);
