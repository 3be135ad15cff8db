// What the tuned path makes of whole programs: structure, never time.
import { describe, expect, test } from "vitest";
import { output, tempFolder, testAll } from "../../../../e2e/support/tools.ts";

const tuned = (source, ...flags) =>
  output("mg-opt", ["-O2", ...flags], { stdin: output("mgfront", ["--lib"], { stdin: source }) });
const count = (text, pattern) => text.match(pattern)?.length ?? 0;
const kernelCalls = (text) => count(text, /call @mg\.kernel\./g);

const SOFTMAX = "def softmax(a: tensor[?x?]) = exp(a - row_max(a)) / row_sum(exp(a - row_max(a)))\n";

describe("fusion", () => {
  test.for([
    ["a chain", "def f(a: tensor[?x?], b: tensor[1x?]) = relu(a * b + 1) / (b * b + a)", 2],
    ["a softmax", SOFTMAX, 1],
    ["a product and its epilogue", "def f(x: tensor[?x64], w: tensor[64x32], b: tensor[1x32]) = relu(x @ w + b)", 1],
    ["transposes", "def f(a: tensor[?x?], b: tensor[?x?]) = transpose(a) @ transpose(b)", 1],
    ["the slope of a shared weight", "def f(x: tensor[?x9x64], w: tensor[64x32]) = grad(sum(exp(x @ w)), w)", 2],
    ["a sum down the columns", "def f(a: tensor[?x?]) = col_sum(exp(a) * a)", 1],
    ["a use of a sum down the columns", "def f(a: tensor[?x?]) = a - col_mean(a)", 2],
  ])("%s", ([, source, kernels]) => {
    expect(kernelCalls(tuned(source))).toBe(kernels);
  });

  test("attention never holds all its scores", () => {
    const scores = "softmax(q @ transpose(k))";
    const text = tuned(`${SOFTMAX}def f(q: tensor[4096x64], k: tensor[4096x64], v: tensor[4096x64]) = ${scores} @ v`);
    const sizes = [...text.matchAll(/memref\.alloc\(\) : memref<([\dx]+)xf64>/g)].map(([, shape]) =>
      shape.split("x").reduce((a, b) => a * b, 1),
    );
    expect(Math.max(...sizes)).toBeLessThan((4096 * 4096) / 16);
  });
});

test.for([
  ["x86-64-v4", 8],
  ["x86-64-v3", 4],
  ["neoverse-n1", 2],
])("vectors for %s have %i lanes, and exp is inline", ([cpu, lanes]) => {
  const text = tuned(SOFTMAX, `--cpu=${cpu}`);
  expect(Math.max(...[...text.matchAll(/vector<(\d+)xf64>/g)].map(([, width]) => Number(width)))).toBe(lanes);
  expect(text).not.toContain("math.exp");
});

test("only a kernel with enough work goes to the threads", () => {
  expect(tuned("def f(a: tensor[16x16]) = a @ a")).not.toContain("mg_parallel_for");
  expect(tuned("def f(a: tensor[512x512]) = a @ a")).toContain("mg_parallel_for");
});

test.for([
  ["x86-64-v4", 1000, 2],
  ["x86-64-v4", 250, 0],
  ["x86-64-v3", 1000, 0],
])("for %s, a tile of a product of size %i fetches %i things ahead", ([cpu, n, streams]) => {
  const text = tuned(`def f(a: tensor[${n}x${n}], b: tensor[${n}x${n}]) = a @ b`, `--cpu=${cpu}`);
  const [firstTile] = /scf\.for [^\n]* iter_args.*?scf\.yield/s.exec(text);
  expect(count(firstTile, /memref\.prefetch/g)).toBe(streams);
});

test("a kernel overwrites an operand that nothing else needs", () => {
  const text = tuned("def g(e: tensor[300x300]) = e - col_max(e)\ndef f(a: tensor[300x300]) = g(transpose(a) @ a)");
  expect(text).toMatch(/call @mg\.kernel\.sub\w*\((%\w+), %\w+, \1\)/);
});

test.for(["-O0", "-O2"])("at %s a long program is a table over a few kernels", (level) => {
  const steps = Array.from({ length: 600 }, (_, i) => `let a = a * 0.5 + [[${i}, 1]] - ${i}`);
  const stdin = output("mgfront", [], { stdin: ["let a = [[1, 2]]", ...steps, "print a"].join("\n") });
  const text = output("mg-opt", [level], { stdin });
  expect(text).toContain("scf.index_switch");
  expect(kernelCalls(text)).toBeLessThan(10);
});

test("any prefix of the pipeline, finished by the plain lowering, runs", () => {
  const source = `${SOFTMAX}let a = [[1, 2, 3], [4, 6, 9]]\nlet p = softmax(a @ transpose(a) / 64) @ a\nprint p - col_mean(p)`;
  const folder = tempFolder({ "p.mg": source });
  const stdin = output("mgfront", ["p.mg"], { cwd: folder });
  const expected = output("mgc", ["run", "-O0", "p.mg"], { cwd: folder });
  const pipeline = /builtin\.module\((.*)\)/.exec(
    output("bash", ["-c", "mg-opt -O2 --dump-pass-pipeline 2>&1 >/dev/null"]),
  )[1];
  const flags = pipeline.split(",").map((step) => `--${step.replace(/\{(.*)\}/, "=$1")}`);
  const lengths = flags.map((_, i) => i + 1).filter((length) => testAll || /fuse|plan|loops/.test(flags[length - 1]));
  expect(lengths.length).toBeGreaterThanOrEqual(3);
  for (const length of lengths) {
    output("mg-opt", [...flags.slice(0, length), "-o", "prefix.mlir"], { stdin, cwd: folder });
    expect(output("mgc", ["run", "-O0", "prefix.mlir"], { cwd: folder }), flags[length - 1]).toBe(expected);
  }
});
