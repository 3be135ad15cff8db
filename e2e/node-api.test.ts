import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { CompileError, compile, RunError } from "../packages/mgc/src/index.ts";
import { environment, outputAsync, root, tempFolder } from "./support/tools.ts";

Object.assign(process.env, { PATH: environment.PATH, MGC_CACHE: environment.MGC_CACHE });

const SOURCE = `def product(a: tensor[m, k], b: tensor[k, n]) = a @ b
def parts(x: tensor[?], k: scalar) {
  let scaled = x * k
  assert sum(scaled) >= 0, "the total is negative"
  return scaled, sum(scaled), x
}
def last(x: tensor[?]) = x[size(x, 0) - 1]
def then() = 1
def __proto__(x: tensor[2]) = -x
def generic(x) = x
`;

const functions = await compile(SOURCE);
const { product, parts, last } = functions;
const vector = (...elements) => new Float64Array(elements);
const tensor = (shape, ...elements) => ({ data: vector(...elements), shape });

describe("calls", () => {
  test("take and give tensors, numbers and several results", () => {
    expect(product(tensor([2, 3], 1, 2, 3, 4, 5, 6), tensor([3, 1], 1, 0, -2))).toEqual(tensor([2, 1], -5, -8));
    expect(parts(vector(9, 1, 2).subarray(1), 3)).toEqual([tensor([2], 3, 6), 9, tensor([2], 1, 2)]);
    expect(parts(vector(), tensor([], 3))).toEqual([tensor([0]), 0, tensor([0])]);
    expect(product(tensor([1, 0]), tensor([0, 2]))).toEqual(tensor([1, 2], 0, 0));
  });

  test("reach every typed def, whatever its name", () => {
    expect(Object.keys(functions).sort()).toEqual(["__proto__", "last", "parts", "product", "then_"]);
    expect(functions.then_()).toBe(1);
  });

  const square = tensor([1, 1], 1);
  test.for([
    [() => parts(vector(1), -1), RunError, /^<stdin>:4:\d+: .*the total is negative/],
    [() => last(vector()), RunError, /^<stdin>:7:\d+: .*index -1/],
    [() => product(vector(1), square), RangeError, /argument 1 of 'product' must have rank 2/],
    [() => product(tensor([1, 2], 1, 2), square), RangeError, /2.*1|1.*2/],
    [() => parts(vector(1), vector(1)), RangeError, /argument 2 of 'parts'/],
    [() => product(tensor([2, 2], 1), square), RangeError, /has 1 elements, but its shape is \[2, 2\]/],
    [() => last(tensor(Array(9).fill(1), 1)), RangeError, /rank 9/],
    [() => product(tensor([-1, -1], 1), square), TypeError, /whole numbers/],
    [() => last({ data: vector(1) }), TypeError, /shape of argument 1/],
    [() => last(new Float32Array(2)), TypeError, /not Float32Array/],
    [() => last({ data: [1], shape: [1] }), TypeError, /must be a Float64Array, not Array/],
    [() => last(null), TypeError, /not Null/],
    [() => product(square), TypeError, /product\(a, b\), but got 1/],
  ])("throw, and then go on: %#", ([call, kind, message]) => {
    expect(call).toThrow(kind);
    expect(call).toThrow(message);
    expect(last(vector(1, 2))).toBe(2);
  });

  test("fail on too old a CPU", async () => {
    // Only AMD's CPUs of 2011 to 2015 have XOP.
    const { f } = await compile("def f(x: tensor[?]) = x * x", { cpu: "bdver2", level: 0 });
    expect(() => f(vector(1))).toThrow(/^this library was built for a newer CPU: this one lacks .*xop/);
  });

  test("do not copy an argument", () => {
    const untouched = new Float64Array(2 ** 26).fill(5, -1);
    const before = process.resourceUsage().maxRSS;
    expect(last(untouched)).toBe(5);
    expect((process.resourceUsage().maxRSS - before) * 1024).toBeLessThan(untouched.byteLength / 8);
  });
});

describe("compile", () => {
  test("finds imports in the folder given, and sees when they change", async () => {
    const folder = tempFolder({ "k.mg": "let k = 2\n" });
    const scaler = () => compile('import "k.mg"\ndef f(x: scalar) = k * x', { folder, level: 0, cpu: "x86-64" });
    const first = await scaler();
    writeFileSync(join(folder, "k.mg"), "let k = 3\n");
    expect([first.f(5), (await scaler()).f(5)]).toEqual([10, 15]);
  });

  test("uses mgc's cache, and leaves nothing behind", async () => {
    const [TMPDIR, bin] = [tempFolder(), tempFolder({ opt: '#!/bin/sh\necho >> "$0.log"\nexec mg-opt "$@"' })];
    vi.stubEnv("TMPDIR", TMPDIR).stubEnv("MG_OPT", join(bin, "opt"));
    const twice = async () => (await compile("def f(x: scalar) = 2 * x", { level: 0 })).f(4);
    const results = [await twice(), await twice()];
    vi.unstubAllEnvs();
    expect([results, readFileSync(join(bin, "opt.log"), "utf8"), readdirSync(TMPDIR)]).toEqual([[8, 8], "\n", []]);
  });

  test.for([
    ["def f(x: tensor[2]) = x + y", {}, CompileError, /^<stdin>:1:27: error: unknown name 'y'\n(?!.*mgc:)/s],
    [SOURCE, { cpu: "haswel" }, CompileError, /did you mean 'haswell'/],
    [SOURCE, { folder: "absent" }, CompileError, /'absent' is not a folder/],
    [SOURCE, { level: 4 }, RangeError, /level must be/],
    [SOURCE, { levle: 1 }, TypeError, /no option 'levle'/],
    [undefined, {}, TypeError, /as a string/],
  ])("rejects: %#", async ([source, options, kind, message]) => {
    const error = await compile(source, options).catch((thrown) => thrown);
    expect([error.constructor, error.message]).toEqual([kind, expect.stringMatching(message)]);
  });
});

test.concurrent("10,000 calls, half of them failing, leave no memory behind", async () => {
  // Each call allocates 64 kB or more, so a leak on either path would be hundreds of megabytes.
  const script = `import { compile } from "mountain-goat";
    const { parts } = await compile(${JSON.stringify(SOURCE)});
    const x = new Float64Array(8192).fill(1);
    let failures = 0;
    function residentAfter(calls) {
      for (let call = 0; call < calls; call++) {
        try { parts(x, call % 2 ? 1 : -1); } catch { failures++; }
        if (call % 200 === 0) gc();
      }
      return process.memoryUsage.rss();
    }
    const before = residentAfter(1000);
    console.log(JSON.stringify([residentAfter(10000) - before, failures]));`;
  const printed = await outputAsync("node", ["--expose-gc", "--input-type=module", "-e", script], { cwd: root });
  const [growth, failures] = JSON.parse(printed);
  expect(failures).toBe(5500);
  expect(growth).toBeLessThan(48 * 2 ** 20);
});

test.concurrent("the example of a Node caller", async () => {
  expect(await outputAsync("node", [join(root, "examples/callers/from-node.mjs")])).toMatch(
    /^y = 2\.000 x \+ 1\.000\nRunError: <stdin>:3:\d+: .*the rate must be positive\n$/,
  );
});

test.concurrent("the example of a sweep plots a point for each order and tile size", async () => {
  const cwd = tempFolder();
  const args = [join(root, "examples/sweep.mjs"), "--size", "20", "--tiles", "8", "--runs", "1"];
  const table = await outputAsync("node", args, { cwd });
  expect(table.replace(/,[\d.]+$/gm, "")).toBe("order,tile,gflops\nijk,none\nijk,8\nikj,none\nikj,8\n");
  const plot = readFileSync(join(cwd, "sweep.svg"), "utf8");
  expect(plot.match(/<polyline points="\d+,\d+ \d+,\d+"/g)).toHaveLength(2);
  expect(plot).toMatch(/^<svg .*>ijk<.*>ikj<.*<\/svg>\n$/s);
});
