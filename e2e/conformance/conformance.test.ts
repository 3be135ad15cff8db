import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { JSON_FORMAT } from "../support/printed.ts";
import { OLDER_CPU, outputAsync, runAsync, tempFolder, testAll, underValgrind } from "../support/tools.ts";
import { faults, readCase } from "./case.ts";

const SUITES = ["core", "full"];

const REAL_LOWER = ["--lower", "mlir-opt-19"];
const REAL_TRANSLATE = ["--translate", "mlir-translate-19"];

const natively = (program, args, options) => [program, args, options];

const underQemu = (program, args, options) => [
  "qemu-aarch64",
  ["-L", "/usr/aarch64-linux-gnu", program, ...args],
  options,
];
const AARCH64 = { way: "for AArch64, under qemu", flags: ["--target", "aarch64-linux-gnu"], launch: underQemu };

/** Unless the whole matrix is asked for, each way takes its own sample of the cases. */
const WAYS = [
  { way: "by default", flags: [], every: 3 },
  { way: "at -O0", flags: ["-O0"] },
  { way: "with MLIR as stage 3", flags: REAL_LOWER },
  { way: "with MLIR as stage 4", flags: REAL_TRANSLATE },
  { way: "with MLIR as stages 3 and 4", flags: [...REAL_LOWER, ...REAL_TRANSLATE] },
  { way: "for an older CPU", flags: OLDER_CPU },
  { way: "under valgrind", flags: OLDER_CPU, launch: underValgrind },
  { way: "under valgrind at -O0", flags: ["-O0", ...OLDER_CPU], launch: underValgrind },
  ...(process.arch === "x64" ? [AARCH64] : []),
  ...(testAll ? [{ way: "with MLIR 21 as stage 3", flags: ["--lower", "mlir-opt-21"] }] : []),
];

const cases = SUITES.flatMap((suite) => {
  const cwd = join(import.meta.dirname, suite);
  return readdirSync(cwd)
    .filter((file) => file.endsWith(".mg"))
    .map((file) => ({
      name: `${suite}/${file}`,
      cwd,
      file,
      expected: readCase(readFileSync(join(cwd, file), "utf8")),
    }));
});

const refused = cases.filter(({ expected }) => expected.status === 1);
const compiling = cases.filter((each) => !refused.includes(each));

/** A program that aborts has freed nothing, and its status hides valgrind's. */
const STRAY_ACCESS = /^==\d+== (Invalid|Conditional jump|Use of uninitialised|Syscall param)/m;

describe.concurrent.for(WAYS.map((each, position) => ({ ...each, position })))("$way", (way) => {
  const { flags, position, launch = natively, every = 45 } = way;
  const sample = [...compiling.filter((_, i) => i % every === position), ...(position === 0 ? refused : [])];

  test.for((testAll ? cases : sample).map((each) => [each.name, each]))("%s", async ([, each]) => {
    const { cwd, file, expected } = each;
    const program = join(tempFolder(), "case");
    const build = await runAsync("mgc", ["build", file, "-o", program, ...flags], { cwd });
    for (const MG_THREADS of ["1", "2"]) {
      const options = { cwd, env: { ...JSON_FORMAT, MG_THREADS } };
      const outcome = build.status === 0 ? await runAsync(...launch(program, expected.args, options)) : build;
      expect(faults(expected, outcome), `with ${MG_THREADS} threads:\n${outcome.stderr}`).toEqual([]);
      expect(outcome.stderr).not.toMatch(STRAY_ACCESS);
    }
  });
});

test.concurrent.for([
  { planted: "nothing", last: 7, free: true, status: 0, says: /^$/ },
  { planted: "an overrun", last: 8, free: true, status: 99, says: STRAY_ACCESS },
  { planted: "a leak", last: 7, free: false, status: 99, says: /are (definitely|possibly) lost/ },
])("valgrind sees $planted that was planted", async ({ last, free, status, says }) => {
  const cwd = tempFolder({
    "planted.mlir": `func.func @main() -> i32 {
      %one = arith.constant 1.0 : f64
      %last = arith.constant ${last} : index
      %buffer = memref.alloc() : memref<8xf64>
      memref.store %one, %buffer[%last] : memref<8xf64>
      func.call @getpid(%buffer) : (memref<8xf64>) -> ()
      ${free ? "memref.dealloc %buffer : memref<8xf64>" : ""}
      %status = arith.constant 0 : i32
      return %status : i32
    }
    // Ignores its arguments, but no optimiser may assume so: the buffer and the store stay.
    func.func private @getpid(memref<8xf64>)`,
  });
  await outputAsync("mgc", ["build", "planted.mlir", "-o", "planted", ...OLDER_CPU], { cwd });
  const outcome = await runAsync(...underValgrind("./planted", [], { cwd }));
  expect(outcome).toMatchObject({ status, stderr: expect.stringMatching(says) });
});

describe("the judge", () => {
  const expected = readCase('# out: [[[1, "nan"]]]\r\n# status: 134\n# error-line: 2\n# error-has: 2x3\n');
  const right = { status: 134, stdout: '[[[1.0000000001,"nan"]]]\n', stderr: "p.mg:2:1: error: 2x3" };

  test("passes a right run", () => expect(faults(expected, right)).toEqual([]));

  test.for([
    { status: 1 },
    { stdout: "" },
    { stdout: '[[[1.00001,"nan"]]]\n' },
    { stdout: '[[[1,"inf"]]]\n' },
    { stdout: '[[1,"nan"]]\n' },
    { stdout: `${right.stdout}[1]\n` },
    { stdout: `${right.stdout}[1]` },
    { stderr: "p.mg:3:1: error: 2x3" },
    { stderr: "p.mg:2:1: error: 3x2" },
  ])("fails a run with %j", (change) => expect(faults(expected, { ...right, ...change })).toHaveLength(1));
});
