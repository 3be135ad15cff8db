// The flags of --check-each.
import { type Diagnostic, describePipeline, type Registry, type Step } from "@mountain-goat/ir-core";
import { shellWord, splitWords, systemReason, UsageError, writeOutput } from "@mountain-goat/ir-core/tool";
import { EachPassCheck } from "../inspect/check-each.ts";
import { numberIn } from "./module-tool.ts";
import { readDataFile } from "./node-host.ts";
import { placeInCache } from "./reproducer-file.ts";

export interface CheckingOptions {
  checkEach: boolean;
  runArgs: string | string[];
  checkTolerance: string | string[];
  maxSteps: string | string[];
}

const TOLERANCE = 1e-9;

export const CHECKING_OPTIONS = [
  ["--check-each", "Interpret the program between passes, and name the first pass that changes its output"],
  ["--run-args <words>", 'The program\'s arguments, for --check-each: "x=a.csv rate=0.1"'],
  ["--check-tolerance <fraction>", `Of a tensor's largest finite magnitude; ${TOLERANCE} by default`],
  ["--max-steps <count>", "For --check-each, a run that takes more steps is an error"],
];

/** Checks the flags, and gives what makes a check for each module, if they ask for one. `flags` load its dialects. */
export function checkingFor(
  options: Partial<CheckingOptions>,
  registry: Registry,
  flags: readonly string[],
): ((report: (diagnostic: Diagnostic) => void) => EachPassCheck) | undefined {
  const settings = Object.entries({
    "--run-args": options.runArgs,
    "--check-tolerance": options.checkTolerance,
    "--max-steps": options.maxSteps,
  }).flatMap(([flag, values = []]) => [values].flat().map((value) => `${flag}=${value}`));
  if (!options.checkEach && settings.length > 0)
    throw new UsageError(`${settings[0].split("=")[0]} needs --check-each`);
  if (!options.checkEach) return undefined;

  const reproducer = (text: string, steps: readonly Step[]): string => {
    try {
      const file = placeInCache(text);
      writeOutput(file, text);
      const words = ["mg-opt", ...flags, "--check-each", ...settings, "-p", describePipeline(steps), file];
      return `to reproduce: ${words.map(shellWord).join(" ")}`;
    } catch (error) {
      // The verdict must still be told.
      return `no reproducer was written: ${systemReason(error)}`;
    }
  };
  const args = [options.runArgs ?? []].flat().flatMap(splitWords);
  const tolerance = numberIn(options.checkTolerance, "--check-tolerance", true) ?? TOLERANCE;
  const maxSteps = numberIn(options.maxSteps, "--max-steps");
  return (report) =>
    new EachPassCheck({ registry, args, tolerance, maxSteps, readFile: readDataFile, report, reproducer });
}
