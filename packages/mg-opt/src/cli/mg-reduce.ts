import { constants } from "node:os";
import { fail, note, type Operation, printOp } from "@mountain-goat/ir-core";
import {
  filterCommandLine,
  parseFilterCommandLine,
  type Reporter,
  readInput,
  UsageError,
  writeOutput,
} from "@mountain-goat/ir-core/tool";
import manifest from "../../package.json" with { type: "json" };
import { reduce } from "../reduce/reduce.ts";
import { type ModuleOptions, numberIn, readModule, runModuleTool, withModuleOptions } from "./module-tool.ts";
import { runTest, type Verdict } from "./test-command.ts";

interface Options extends ModuleOptions {
  test: string | string[];
  timeout: string | string[];
  mlirPrintDebuginfo: boolean;
  mlirPrintOpGeneric: boolean;
}

const FIRST_LIMIT_SECONDS = 300;
const LEAST_LIMIT_SECONDS = 5;
const SHOWN_LOG_LINES = 20;
/** The shell's, for a program that is not executable and for one that is not found. */
const CANNOT_RUN: readonly (number | null)[] = [126, 127];

const commandLine = (): ReturnType<typeof filterCommandLine> =>
  withModuleOptions(
    filterCommandLine({
      name: "mg-reduce",
      version: manifest.version,
      summary: "Shrinks a module for as long as a test command exits with 0 on it.",
      examples: [
        "mg-reduce big.mlir --test ./still-wrong.sh -o small.mlir",
        "mg-reduce big.mlir --test 'grep -q mg.matmul'",
      ],
    }),
  )
    .option("--test <command>", "Run by the shell, with a candidate's file as its last argument")
    .option("--timeout <seconds>", "A test that takes longer has failed; by default ten times its time on the input")
    .option("--mlir-print-debuginfo", "Keep locations")
    .option("--mlir-print-op-generic", "Print every op in the generic form");

function refuse(test: string, { status, timedOut, log }: Verdict, limit: number): never {
  const tail = log.trimEnd().split("\n").slice(-SHOWN_LOG_LINES).join("\n");
  const notes = tail ? [note(undefined, `it wrote:\n${tail}`)] : [];
  if (timedOut) fail(undefined, `the test '${test}' did not end within ${limit} s on the input; see --timeout`);
  if (CANNOT_RUN.includes(status)) fail(undefined, `the test '${test}' cannot be run`, ...notes);
  const ending = status === null ? "was killed" : `exit status ${status}`;
  fail(undefined, `the test '${test}' fails on the input (${ending}); it must exit with 0 on the fault`, ...notes);
}

const sizeOf = (module: Operation): number => module.descendants().length;
const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;
const say = (text: string): void => void process.stderr.write(`mg-reduce: ${text}\n`);

/** Aborted, with the signal's name, by Ctrl-C and its like. */
function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => controller.abort(signal));
  return controller.signal;
}

async function main(reporter: Reporter, pluginFiles: readonly string[]): Promise<void> {
  const line = parseFilterCommandLine<Options>(commandLine());
  if (!line) return;
  const { options } = line;
  const test = [options.test].flat().at(-1);
  if (!test?.trim()) throw new UsageError("--test is needed: a command that exits with 0 while the fault is there");
  const timeout = numberIn(options.timeout, "--timeout");
  const source = await readInput(line.input);
  const { module, registry } = readModule(source, options, pluginFiles, reporter);
  const printOptions = { debugInfo: options.mlirPrintDebuginfo, generic: options.mlirPrintOpGeneric };
  const print = (op: Operation): string => `${printOp(op, printOptions)}\n`;

  const stop = interruption();
  let [best, runs, limit] = [module, 0, timeout ?? FIRST_LIMIT_SECONDS];
  const judge = (text: string): Promise<Verdict> => {
    runs++;
    return runTest(test, text, limit, stop);
  };
  try {
    const first = await judge(print(module));
    if (first.status !== 0) {
      if (first.timedOut || (await judge(source.text)).status !== 0) refuse(test, first, limit);
      const hint = note(undefined, "if it depends on locations or the generic form, see 'mg-reduce --help'");
      fail(undefined, `the test '${test}' passes on the input, but not once that is read and printed again`, hint);
    }
    limit = timeout ?? Math.max(10 * first.seconds, LEAST_LIMIT_SECONDS);
    say(`${counted(sizeOf(module), "op")} to begin with`);
    await reduce(module, {
      registry,
      print,
      async isInteresting(text) {
        const { status, timedOut } = await judge(text);
        if (timedOut) say(`a test was stopped after ${Number(limit.toFixed(1))} s, and counts as failed`);
        return status === 0;
      },
      onProgress(smaller, mutation) {
        best = smaller;
        say(`${counted(sizeOf(best), "op")}: ${mutation}`);
      },
    });
  } catch (error) {
    if (!stop.aborted) throw error;
    say("interrupted; the result is the smallest so far");
    process.exitCode = 128 + constants.signals[stop.reason as NodeJS.Signals];
  }
  writeOutput(line.output, print(best));
  say(`from ${counted(sizeOf(module), "op")} to ${sizeOf(best)}, in ${counted(runs, "run")} of the test`);
  if (sizeOf(best) === 0)
    reporter.report({ severity: "warning", message: "the test passes on an empty module, so it may check nothing" });
}

runModuleTool("mg-reduce", main);
