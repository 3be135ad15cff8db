// MG_TEST_SEEDS=100-199, or =7, picks the seeds. A program that fails is kept, and the failure says where.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { firstDifference, JSON_FORMAT, printedValues } from "../support/printed.ts";
import { outputAsync, root, tempFolder, testAll } from "../support/tools.ts";
import { TOLERANCE } from "./body.ts";
import { callerFiles } from "./caller.ts";
import { randomFullProgram, randomProgram } from "./generator.ts";
import { nested } from "./reference.ts";

const [first, last = first] = (process.env.MG_TEST_SEEDS ?? (testAll ? "1-12" : "1")).split("-").map(Number);
const seeds = Array.from({ length: last - first + 1 }, (_, i) => first + i);

/** What `program` prints, which the number of threads must not change by a bit. */
async function printedBy(program, cwd) {
  const withThreads = (MG_THREADS) => outputAsync(program, [], { cwd, env: { ...JSON_FORMAT, MG_THREADS } });
  const [alone, shared] = [await withThreads("1"), await withThreads("2")];
  expect(alone === shared, `${program} prints the same with 1 and 2 threads`).toBe(true);
  return printedValues(alone);
}

const printedAtBothLevels = (cwd) =>
  Promise.all(
    ["-O0", "-O2"].map(async (level) => {
      await outputAsync("mgc", ["build", level, "prog.mg", "-o", `prog${level}`], { cwd });
      return printedBy(`./prog${level}`, cwd);
    }),
  );

function expectClose(what, actual, expected, tolerance = TOLERANCE) {
  expect(
    firstDifference(actual, expected, () => tolerance),
    what,
  ).toBeUndefined();
}

const asPrinted = (tensors) => tensors.map((tensor) => [nested(tensor)]);

describe.concurrent.for(seeds)("seed %i", (seed) => {
  function prepare({ onTestFailed, task }, generate = randomProgram) {
    const program = generate(seed);
    const cwd = tempFolder({ "prog.mg": program.source, ...(program.calls && callerFiles(program.calls)) });
    onTestFailed(() => {
      const kept = join(root, `node_modules/.cache/random-programs/${generate.name}-${seed}`);
      cpSync(cwd, kept, { recursive: true });
      console.error(`seed ${seed} fails '${task.name}': see ${kept}/prog.mg`);
    });
    return { ...program, cwd };
  }

  test("-O0 and -O2 agree with each other, and with the reference", async ({ onTestFailed, task }) => {
    const { cwd, printed } = prepare({ onTestFailed, task });
    const [plain, tuned] = await printedAtBothLevels(cwd);
    expectClose("-O0 beside the reference", plain, asPrinted(printed));
    expectClose("-O2 beside -O0", tuned, plain);
  });

  test("so they do with loops, branches, indexing and derivatives", async ({ onTestFailed, task }) => {
    const { cwd, printed } = prepare({ onTestFailed, task }, randomFullProgram);
    const [plain, tuned] = await printedAtBothLevels(cwd);
    expect(plain).toHaveLength(printed.length);
    for (const [i, value] of printed.entries())
      if (value.data)
        expectClose(`print ${i + 1} at -O0 beside the reference`, plain[i], [nested(value)], value.tolerance);
    expectClose("-O2 beside -O0", tuned, plain);
  });

  test("its functions, called from C, agree with the reference", async ({ onTestFailed, task }) => {
    const { cwd, calls } = prepare({ onTestFailed, task });
    await outputAsync("mgc", ["lib", "prog.mg", "-o", "."], { cwd });
    await outputAsync("clang-18", ["caller.c", "prog.o", "-lm", "-pthread", "-o", "caller"], { cwd });
    expectClose("the results", await printedBy("./caller", cwd), asPrinted(calls.map(({ result }) => result)));
  });
});

test("a seed fixes its program, and a few programs use the whole language", () => {
  const sources = [1, 2, 3].map((seed) => randomProgram(seed).source);
  expect(randomProgram(1).source === sources[0]).toBe(true);
  const text = sources.join("");
  const reductions = ["row", "col"].flatMap((side) => ["sum", "max", "mean"].map((kind) => `${side}_${kind}`));
  const calls = ["relu", "exp", "sqrt", "log", "ge", "transpose", "reshape", "permute", "contract", ...reductions];
  const wanted = [...calls.map((name) => `${name}(`), " + ", " - ", " * ", " / ", " @ ", "[?x?]"];
  expect(wanted.filter((words) => !text.includes(words))).toEqual([]);
});

test("a few full programs use every kind of statement", () => {
  const text = [1, 2, 3, 4, 5, 6, 7, 8].map((seed) => randomFullProgram(seed).source).join("");
  const wanted = [
    /^for /m,
    /^while /m,
    /^if /m,
    /^ +(for|if) /m,
    /^ +let \w+\[.*%/m,
    /\[.*:.*\]/,
    /grad\(/,
    /concat\(/,
  ];
  expect(wanted.filter((pattern) => !pattern.test(text))).toEqual([]);
});
