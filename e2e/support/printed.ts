/** Compares what a program printed under `MG_PRINT=json` with what it should have. */

export const JSON_FORMAT = { MG_PRINT: "json" };

/** The items of each `print`. */
export const printedValues = (stdout: string): unknown[] =>
  stdout
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));

/** How far a number may be from the expected one. */
export type Tolerance = (expected: number) => number;

export const usualTolerance: Tolerance = (expected) => 1e-12 + 1e-9 * Math.abs(expected);

const brief = (value: unknown): string => (Array.isArray(value) ? `a list of ${value.length}` : JSON.stringify(value));

/** The first place where they differ, if there is one. Nesting and strings must match exactly. */
export function firstDifference(actual: unknown, expected: unknown, tolerance = usualTolerance): string | undefined {
  if (Array.isArray(actual) && Array.isArray(expected) && actual.length === expected.length) {
    for (const [position, item] of expected.entries()) {
      const difference = firstDifference(actual[position], item, tolerance);
      if (difference) return `[${position}]${difference}`;
    }
    return undefined;
  }
  const areNumbers = typeof actual === "number" && typeof expected === "number";
  const agree = areNumbers ? Math.abs(actual - expected) <= tolerance(expected) : actual === expected;
  return agree ? undefined : ` is ${brief(actual)}, not ${brief(expected)}`;
}
