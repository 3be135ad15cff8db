/** Reads a case, and judges a run of it, as README.md describes. */
import { firstDifference, printedValues } from "../support/printed.ts";
import type { Outcome } from "../support/tools.ts";

export function readCase(text: string) {
  const notes = (key: string): string[] =>
    [...text.matchAll(new RegExp(`^# ${key}: (.*)`, "gm"))].map(([, value]) => value.trim());
  return {
    args: notes("args").flatMap((line) => line.split(/\s+/)),
    out: notes("out").map((line) => JSON.parse(line)),
    status: Number(notes("status")[0] ?? 0),
    errorHas: [...notes("error-line").map((line) => `:${line}:`), ...notes("error-has")],
  };
}

/** All that is wrong with the run. */
export function faults(expected: ReturnType<typeof readCase>, { status, stdout, stderr }: Outcome): string[] {
  const difference = firstDifference(printedValues(stdout), expected.out);
  return [
    status !== expected.status && `the status is ${status}, not ${expected.status}`,
    difference && `output${difference}`,
    /[^\n]$/.test(stdout) && "the last line of output has no end",
    status !== 0 && stderr === "" && "it failed without a word",
    ...expected.errorHas.map((words) => !stderr.includes(words) && `standard error lacks '${words}'`),
  ].filter((fault) => typeof fault === "string");
}
