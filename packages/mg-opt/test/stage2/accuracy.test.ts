import fc from "fast-check";
import { expect, test } from "vitest";
import { output, tempFolder, testAll } from "../../../../e2e/support/tools.ts";

const bitsOf = (value) => new BigInt64Array(Float64Array.of(value).buffer)[0];
const sample = (arbitrary) => fc.sample(arbitrary, { seed: 1, numRuns: testAll ? 10_000 : 1500, unbiased: true });
const evenly = (from, to) => sample(fc.nat(2 ** 30)).map((n) => from + ((to - from) * n) / 2 ** 30);

const NEAR_ZEROS = evenly(1, 1e6).map((k) => (Math.round(k) * Math.PI) / 2);
const ANGLES = [...evenly(-7, 7), ...evenly(-2e9, 2e9), ...NEAR_ZEROS, 1e22, 1e300];

const ARGUMENTS = {
  exp: [...evenly(-745, 709.7), ...evenly(-1, 1)],
  log: [...sample(fc.double({ min: Number.MIN_VALUE, max: Number.MAX_VALUE, noNaN: true })), ...evenly(0.5, 2)],
  tanh: [...evenly(-20, 20), ...evenly(-1, 1)],
  erf: [...evenly(-7, 7), ...evenly(-1.5, 1.5)],
  sin: ANGLES,
  cos: ANGLES,
};

/** Correctly rounded, by way of `long double`. Being within 1 of these is being within 1.5 of the truth. */
function truths() {
  const lines = Object.entries(ARGUMENTS).map(
    ([name, values]) => `for (int i = 0; i < ${values.length}; i++) {
      static const double x[] = {${values.map((value) => value.toExponential())}};
      printf("%.17g\\n", (double)${name}l(x[i]));
    }`,
  );
  const cwd = tempFolder({ "truth.c": `#include <math.h>\n#include <stdio.h>\nint main() { ${lines.join("\n")} }` });
  output("clang-18", ["truth.c", "-lm", "-o", "truth"], { cwd });
  return output("./truth", [], { cwd }).trim().split("\n").map(Number);
}

test.for(["native", "x86-64"].slice(0, process.arch === "x64" ? 2 : 1))(
  "the inline functions for %s are within 1 ulp of the rounded truth",
  (cpu) => {
    const source = Object.entries(ARGUMENTS).map(([name, values]) => `print ${name}([[${values.join(", ")}]])`);
    const cwd = tempFolder({ "p.mg": source.join("\n") });
    const tuned = output("mgc", ["run", "--cpu", cpu, "--print", "json", "p.mg"], { cwd })
      .trim()
      .split("\n")
      .flatMap((line) => JSON.parse(line).flat(2));
    const exact = truths();
    expect(tuned).toHaveLength(exact.length);
    expect(tuned.filter((value, i) => Math.abs(Number(bitsOf(value) - bitsOf(exact[i]))) > 1)).toEqual([]);
  },
);
