// Leaves a reproducer when a pass fails: where the user asks, or else in the cache, which is out of their way.
import { mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import {
  type Diagnostic,
  DiagnosticError,
  type Instrument,
  note,
  type Operation,
  PassCrash,
  type RunOptions,
  runPasses,
  type Step,
} from "@mountain-goat/ir-core";
import { cacheRoot, shellWord, systemReason, writeOutput } from "@mountain-goat/ir-core/tool";
import { firstToFail, reproducerText } from "../inspect/reproducer.ts";

const MOST_KEPT = 16;

export interface Reproduction {
  readonly file: string | undefined;
  /** What mg-opt needs to read the module and find the pass. */
  readonly flags: readonly string[];
  parseAgain(): Operation;
}

export function placeInCache(text: string): string {
  const folder = resolve(cacheRoot(), "reproducers");
  mkdirSync(folder, { recursive: true });
  const newestFirst = readdirSync(folder)
    .map((name) => join(folder, name))
    .map((path) => ({ path, time: statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .sort((a, b) => b.time - a.time);
  for (const { path } of newestFirst.slice(MOST_KEPT - 1)) rmSync(path, { force: true });
  return join(
    folder,
    `${process.getBuiltinModule("node:crypto").createHash("sha256").update(text).digest("hex").slice(0, 12)}.mlir`,
  );
}

function leaveReproducer(steps: readonly Step[], failed: number, run: RunOptions, how: Reproduction): Diagnostic[] {
  try {
    // Unverified IR may have been spoiled some passes before the one that tripped over it.
    const place = run.verifyEach === false ? firstToFail(how.parseAgain(), steps, run.registry) : failed;
    if (place === undefined) return [];
    const text = reproducerText(how.parseAgain(), steps, place, run.registry);
    const file = how.file ?? placeInCache(text);
    writeOutput(file, text);
    const command = ["mg-opt", ...how.flags, "--run-reproducer", file].map(shellWord).join(" ");
    return [note(undefined, `--${steps[place].pass.name} failed; to run it again on the IR that it got: ${command}`)];
  } catch (error) {
    // The failure itself must still be told.
    return [note(undefined, `no reproducer was written: ${systemReason(error).trimEnd()}`)];
  }
}

/** `runPasses`, whose failure also says how to reproduce it. */
export function runReproducibly(module: Operation, steps: readonly Step[], run: RunOptions, how: Reproduction): void {
  let [finished, hasFailed] = [0, false];
  const counter: Instrument = {
    after: () => void finished++,
    failed() {
      hasFailed = true;
    },
  };
  try {
    runPasses(module, steps, { ...run, instruments: [counter, ...(run.instruments ?? [])] });
  } catch (error) {
    // Otherwise it is an instrument that objects.
    if (!hasFailed && finished < steps.length) throw error;
    const notes = leaveReproducer(steps, finished, run, how);
    if (error instanceof DiagnosticError) throw new DiagnosticError([...error.diagnostics, ...notes]);
    if (error instanceof PassCrash) error.notes.push(...notes);
    throw error;
  }
}
