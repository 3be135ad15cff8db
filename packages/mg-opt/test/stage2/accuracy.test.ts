import fc from "fast-check";
import { expect, test } from "vitest";
import { output, tempFolder } from "../../../../e2e/support/tools.ts";

const bitsOf = (value) => new BigInt64Array(Float64Array.of(value).buffer)[0];
const sample = (arbitrary) => fc.sample(arbitrary, { seed: 1, numRuns: 3000, unbiased: true });
const evenly = (from, to) => sample(fc.nat(2 ** 30)).map((n) => from + ((to - from) * n) / 2 ** 30);

const ARGUMENTS = {
  exp: [...evenly(-745, 709.7), ...evenly(-1, 1)],
  log: [...sample(fc.double({ min: Number.MIN_VALUE, max: Number.MAX_VALUE, noNaN: true })), ...evenly(0.5, 2)],
};

// The C library, which -O0 calls, is right to about half a unit, so being within 1 of it is being within 2 of the truth.
test.for(["native", "x86-64"].slice(0, process.arch === "x64" ? 2 : 1))(
  "exp and log for %s are within 1 ulp of libm",
  (cpu) => {
    const source = Object.entries(ARGUMENTS).map(([name, values]) => `print ${name}([[${values.join(", ")}]])`);
    const cwd = tempFolder({ "p.mg": source.join("\n") });
    const [exact, tuned] = ["-O0", "-O2"].map((level) =>
      output("mgc", ["run", level, "--cpu", cpu, "--print", "json", "p.mg"], { cwd })
        .trim()
        .split("\n")
        .flatMap((line) => JSON.parse(line).flat(2)),
    );
    expect(tuned).toHaveLength(12_000);
    expect(
      Math.max(...tuned.map((value, i) => Math.abs(Number(bitsOf(value) - bitsOf(exact[i]))))),
    ).toBeLessThanOrEqual(1);
  },
);
