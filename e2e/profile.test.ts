import { expect, test } from "vitest";
import { outputAsync, run, runAsync, tempFolder } from "./support/tools.ts";

const PROGRAM = `def half(x) = x / 2
input n: scalar = 7
let a, w, d = rand(1, 6, 4), rand(2, 4, 4), rand(3, n, 4)
for i in 0..5 { let a = relu(a @ w) }
for i in 0..3 { let a = relu(a @ w) }
let e = d @ w
let f = exp(e)
let order = argsort(half(f))
let sums = cumsum(order, 1)
let part = argsort(d[0:2] * 2)
let picked = take(a, order[0])
if n < 0 { print a * 3 }
print sums, part, picked, transpose(order) @ d
`;

/** Linked in between the program and the runtime, since the table shows the work only over a time. */
const SPY = `#include <stdio.h>
#include <string.h>
static const char *labels;
void __real_mg_profile_start(const char *), __real_mg_profile_leave(long, long, long);
void __wrap_mg_profile_start(const char *text) { __real_mg_profile_start(labels = text); }
void __wrap_mg_profile_leave(long row, long flops, long bytes) {
  const char *label = labels;
  for (long i = 0; i <= row; i++) label = strchr(label, '\\n') + 1;
  fprintf(stderr, "work: %.*s: %ld flops, %ld elements\\n", (int)strcspn(label, "\\n"), label, flops, bytes / 8);
  __real_mg_profile_leave(row, flops, bytes);
}`;

function tableIn(stderr) {
  const [heading, ...lines] = stderr.match(/^ .*/gm).map((line) => line.trim().split(/ +/));
  expect(heading).toEqual(["ms", "share", "calls", "GFLOP/s", "GB/s", "source", "kernel", "result"]);
  return lines.map(([ms, , calls, , , ...label]) => ({ ms: Number(ms), calls, label: label.join(" ") }));
}

const callsIn = (stderr) => Object.fromEntries(tableIn(stderr).map(({ label, calls }) => [label, calls]));

test.concurrent("each place has a row with its calls and its work, compiled or interpreted", async () => {
  const cwd = tempFolder({ "p.mg": PROGRAM, "spy.c": SPY });
  const env = { MGC_CFLAGS: "-Wl,--wrap=mg_profile_start,--wrap=mg_profile_leave" };
  await outputAsync("mgc", ["build", "p.mg", "--profile", "--link", "spy.c"], { cwd, env });
  const { status, stdout, stderr } = await runAsync("./p", [], { cwd });
  expect({ status, stdout }).toEqual({
    status: 0,
    stdout: await outputAsync("mgc", ["run", "p.mg", "--interpret"], { cwd }),
  });

  expect(callsIn(stderr)).toMatchObject({ "p.mg:4 matmul_relu 6x4": "5", "p.mg:5 matmul_relu 6x4": "3" });
  expect(stderr).not.toContain("p.mg:12");
  const rows = tableIn(stderr);
  expect(rows.slice(-2).map(({ label }) => label)).toEqual(["outside kernels", "total"]);
  const times = rows.slice(0, -2).map(({ ms }) => ms);
  expect(times).toEqual(times.toSorted((a, b) => b - a));

  expect(stderr.replace(/ +/g, " ").match(/(?<=^work: p.mg:).*/gm)).toEqual(
    expect.arrayContaining([
      `4 matmul_relu 6x4: ${2 * 6 * 4 * 4 + 24} flops, ${24 + 16 + 24} elements`,
      `1,6-7 matmul_exp_scalar ?x4: ${2 * 7 * 4 * 4 + 2 * 28} flops, ${28 + 16 + 28} elements`,
      `8 argsort ?x4: 0 flops, ${28 + 28} elements`,
      `9 cumsum ?x4: 28 flops, ${28 + 28} elements`,
      expect.stringMatching(new RegExp(`^10 \\w+ .x4: 8 flops, ${8 + 8} elements`)),
      `11 take 4x4: 0 flops, ${4 + 16 + 16} elements`,
      `13 gram 4x4: ${2 * 7 * 4 * 4} flops, ${28 + 28 + 16} elements`,
    ]),
  );

  const interpreted = await runAsync("mgc", ["run", "p.mg", "--profile", "--interpret"], { cwd });
  expect(callsIn(interpreted.stderr)).toEqual(callsIn(stderr));
});

test.concurrent("the plain lowering has a row for each op, and real MLIR takes the hooks", async () => {
  const cwd = tempFolder({ "p.mg": PROGRAM });
  const { stderr } = await runAsync("mgc", ["run", "p.mg", "--profile", "-O0", "--lower", "mlir-opt-19"], { cwd });
  expect(callsIn(stderr)).toMatchObject({ "p.mg:4 matmul 6x4": "5", "p.mg:4 relu 6x4": "5", "p.mg:7 exp ?x4": "1" });
});

test.concurrent("a long program's hooks go in its table of calls, and its report is short", async () => {
  const cwd = tempFolder({ "p.mg": `let a = [[0.5, 0.25], [0.5, 0.75]]\n${"let a = a @ a\n".repeat(200)}print a` });
  const stageTwo = `mgfront p.mg --mlir-print-debuginfo | mg-opt -O2 --profile -o p.mlir; grep -c "call @" p.mlir`;
  expect(Number(await outputAsync("sh", ["-c", stageTwo], { cwd }))).toBeLessThan(20);
  for (const command of [["mg-run"], ["mgc", "run"]]) {
    const { stderr } = await runAsync(command[0], [...command.slice(1), "p.mlir"], { cwd });
    expect(tableIn(stderr)).toHaveLength(53);
    expect(callsIn(stderr)).toMatchObject({ "150 more": "150", total: "200" });
  }
});

test("only a program with a main, and only when asked, is profiled", () => {
  const stageOne = (...flags) =>
    run("mgfront", flags, { stdin: "def f(a: tensor[2]) = a * a\nprint f([1, 2])" }).stdout;
  expect(run("mg-opt", ["-O2"], { stdin: stageOne() }).stdout).toMatch(/^(?!.*profile).*mg_print/s);
  expect(run("mg-opt", ["-O2", "--profile"], { stdin: stageOne("--lib") })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("only a program with a 'main' can be profiled"),
  });
  expect(run("mg-opt", ["--profile"]).status).toBe(2);
});
