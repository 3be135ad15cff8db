// Stage 2 for a GPU, judged by the interpreter, which refuses a leak, a race, and an access from the wrong side.
import { join } from "node:path";
import { parseModule, printOp, runPasses, SymbolTable } from "@mountain-goat/ir-core";
import { func, gpu, memref, scf, standardRegistry } from "@mountain-goat/ir-core/dialects";
import { describe, expect, test, vi } from "vitest";
import { originOf } from "../../packages/mg-opt/src/gpu/place/staging.ts";
import { interpret } from "../../packages/mg-opt/src/interpreter/index.ts";
import { Memory } from "../../packages/mg-opt/src/interpreter/memory.ts";
import { gpuSteps } from "../../packages/mg-opt/src/pipelines.ts";
import { blocksOf } from "../../packages/mg-opt/src/tensors/tensor-code.ts";
import { compile } from "../../packages/mgfront/src/index.ts";
import { firstDifference, JSON_FORMAT, printedValues } from "../support/printed.ts";
import { output, root, run, testAll } from "../support/tools.ts";
import { cases, faultsAfter } from "./in-process.ts";

const registry = standardRegistry();
const LEVELS = ["O0", "O2"];

const front = (source) => compile(source, { file: "p.mg" }).module;
const parse = (text) => parseModule(text, { registry, file: "p.mlir" });

function forGpu(module, level = "O2") {
  runPasses(module, gpuSteps(level), { registry, report() {}, verifyEach: false });
  return module;
}

function outcomeOf(module) {
  const [stdout, stderr] = [[], []];
  const host = { name: "p", args: [], env: JSON_FORMAT, stdout: (s) => stdout.push(s), stderr: (s) => stderr.push(s) };
  const status = interpret(module, { registry, host });
  return { status, printed: printedValues(stdout.join("")), stderr: stderr.join("") };
}

/** Runs the program for the GPU, and checks it against the source. `reallocations` counts each gpu.alloc that ran again. */
function checked(source, level) {
  const [expected, module] = [outcomeOf(front(source)), forGpu(front(source), level)];
  const allocate = vi.spyOn(Memory.prototype, "allocate");
  const actual = outcomeOf(module);
  const allocs = allocate.mock.calls.map(([, , op]) => op).filter((op) => gpu.Alloc.is(op));
  allocate.mockRestore();
  expect(allocs.length).toBeGreaterThan(0);
  expect([actual.status, actual.stderr]).toEqual([expected.status, expected.stderr]);
  expect(firstDifference(actual.printed, expected.printed)).toBeUndefined();
  return { status: actual.status, module, reallocations: allocs.length - new Set(allocs).size };
}

/** The copies between host and device that each trip of main's loops makes, in calls too, whichever branches it takes. */
function transfersPerTrip(module) {
  const symbols = new SymbolTable(module);
  const isOnHost = ({ value }) =>
    [memref.Alloc, memref.Alloca, memref.GetGlobal].some((kind) => kind.is(originOf(value).definingOp));
  const count = (op, isInLoop) => {
    if (scf.If.is(op)) return 0;
    if (gpu.Memcpy.is(op)) return Number(isInLoop && op.uses.some(isOnHost));
    const inner = blocksOf(func.Call.is(op) ? symbols.lookup(func.Call.view(op).callee) : op).flatMap(({ ops }) => ops);
    return inner.reduce((sum, each) => sum + count(each, isInLoop || scf.For.is(op) || scf.While.is(op)), 0);
  };
  return count(symbols.lookup("main"), false);
}

const SAMPLE_EVERY = { O0: 12, O2: 1 };

describe.for(LEVELS)("the conformance cases at -%s", (level) => {
  test.for(cases.filter((_, i) => testAll || i % SAMPLE_EVERY[level] === 0))("%s", (name) =>
    expect(faultsAfter(name, [gpuSteps(level)])).toEqual([]),
  );
});

const LIST_WORKLOADS = `import json, numpy, workloads
draw = numpy.random.default_rng(0)
print(json.dumps([[w.name, w.source, [a.shape for a in w.inputs(draw)]] for w in workloads.WORKLOADS]))`;

/** Equal sizes stay equal. */
const reduced = (size) => (size < 50 ? size : 33 + (size % 13));

describe("the benchmark's workloads, at small sizes", () => {
  const workloads = JSON.parse(output("python3", ["-B", "-c", LIST_WORKLOADS], { cwd: join(root, "e2e/bench") }));
  test.for(workloads)("%s", ([, source, shapes]) => {
    const small = source.replace(/0\.\.\d+/, "0..2").replace(/\d+/g, (size) => reduced(Number(size)));
    // An input keeps each ? from being known.
    const sizes = (shape) => shape.map((size) => `${reduced(size)}${/\?|\[n,/.test(source) ? " + zero" : ""}`);
    const args = shapes.map((shape, seed) => `randn(${seed}, ${sizes(shape)}) / 4`);
    const { status, module, reallocations } = checked(`input zero: scalar = 0\n${small}\nprint run(${args})\n`);
    // one_hot checks each trip's class numbers, from below and from above.
    const checks = source.includes("one_hot") ? 2 : 0;
    expect([status, reallocations, transfersPerTrip(module)]).toEqual([0, 0, checks]);
  });
});

test.for(["6", "rows"])("a classifier of %s rows checks its labels ahead of its loop", (rows) => {
  const { status, module, reallocations } = checked(`
    input rows: scalar = 6
    let x, w, labels = rand(0, ${rows}, 4), rand(1, 4, 3), floor(rand(2, ${rows}) * 3)
    for step in 0..3 {
      let loss = cross_entropy(x @ w, labels)
      let w = w - grad(loss, w)
      if step % 100 == 0 { print loss }
    }`);
  expect([status, reallocations, transfersPerTrip(module)]).toEqual([0, 0, 0]);
});

const NO_TRANSFERS = {
  "a loss that is printed now and then": `
    let x, w = rand(0, 6, 4), rand(1, 4, 1)
    for step in 0..4 {
      let loss = mean((x @ w - [[1], [2], [3], [4], [5], [6]]) ** 2)
      let w = w - 0.1 * grad(loss, w)
      if step % 100 == 0 { print step, loss }
    }`,
  "a norm that a function works out": `
    def length(x) = sqrt(sum(x * x * [1, 2, 3]))
    let x = rand(0, 3)
    for i in 0..3 { let x = (x + i) / length(x) }
    print x`,
  "scalars that a loop and a branch carry": `
    let x, best, other = rand(0, 4, 4), 0, 1
    for i in 0..4 {
      if i > 1 { let best, other = maximum(other, x[i, 1]), best }
      let x[i, i] = best + i
    }
    print x, best, other`,
  "rows taken at the same places": `
    let table, tokens = rand(0, 5, 2), floor(rand(1, 7) * 5)
    for step in 0..3 { let table = table - grad(sum(take(table, tokens) ** 2), table) / 10 }
    print table`,
  "sizes known only at run time": `
    input n: scalar = 5000
    let x = rand(0, n)
    for i in 0..2 { let x = x / sqrt(sum(x * x)) + i }
    print x[0]`,
};

describe.for(LEVELS)("at -%s", (level) => {
  test.for(Object.keys(NO_TRANSFERS))("no trip allocates or transfers, with %s", (name) => {
    const { status, module, reallocations } = checked(NO_TRANSFERS[name], level);
    expect([status, reallocations, transfersPerTrip(module)]).toEqual([0, 0, 0]);
  });

  test.for([
    ["a scalar that steers", "while sum(x) > 1 { let x = x / 2 }", 1],
    ["a scalar from before the loop", "let s = sum(x)\nfor i in 0..2 { print s\nlet x = x + 1 }", 0],
    ["a loop of scalars alone", "let s = sum(x)\nwhile s > 1 { let s = s / 2 }\nprint s", 0],
    ["a printed tensor", "for i in 0..2 { print x + i }", 1],
    ["argsort", "for i in 0..2 { let x = argsort(-x) }", 2],
    ["the check of take", "for i in 0..2 { let x = take(x, floor(x)) }", 1],
  ])("%s costs few transfers", ([, loop, transfers]) => {
    const { status, module, reallocations } = checked(`let x = rand(0, 5)\n${loop}\nprint x\n`, level);
    expect([status, reallocations, transfersPerTrip(module)]).toEqual([0, 0, transfers]);
  });

  test.for([
    "print take(x, [[0, -3], [7, 0.5]] * one)",
    "print take(x, [-4, 3] * one)",
    "print take(x, [1, 0.5, 9] * one)",
    "print take(x, [0, 0] / [1, 0] * one)",
    "print take(x, [1e300] * one)",
    "print take(x, sum(x))",
    "print grad(sum(take(x, [2, 3] * one)), x)",
    'assert x < 3, "too large"',
    'for i in 0..2 { print i\nif i > 0 { assert x < 3, "too large" } }',
    "for i in 0..2 { print i\nprint take(x, ones(one) + ones(one + 1)) }",
  ])("%s fails as on the host", (line) => {
    expect(checked(`input one: scalar = 1\nlet x = [1, 2, 3]\nprint x\n${line}\nprint 1\n`, level).status).toBe(134);
  });

  test("a library's arguments and results, and an extern function's, are the host's", () => {
    const library = `
      func.func @inner(%x: tensor<?xf64>) -> tensor<?xf64> attributes {mg.export = "inner"} {
        %y = mg.mul %x, %x : tensor<?xf64>, tensor<?xf64> -> tensor<?xf64>
        return %y : tensor<?xf64>
      }
      func.func private @outer(tensor<?xf64>) -> tensor<?xf64> attributes {mg.extern = "outer"}
      func.func @main() {
        %0 = mg.iota : tensor<4xf64>
        %1 = tensor.cast %0 : tensor<4xf64> to tensor<?xf64>
        %2 = call @outer(%1) : (tensor<?xf64>) -> tensor<?xf64>
        %3 = mg.neg %2 : tensor<?xf64> -> tensor<?xf64>
        mg.print %3 : tensor<?xf64>
        return
      }`;
    // The extern function is linked to the exported one.
    const linked = printOp(forGpu(parse(library), level))
      .replace(/func.func private @_mlir_ciface_outer.*/, "")
      .replace("@_mlir_ciface_outer", "@_mlir_ciface_inner");
    expect(outcomeOf(parse(linked))).toEqual({ status: 0, printed: [[[-0, -1, -4, -9]]], stderr: "" });
  });
});

test("a long program is a loop over a table of calls, with its constants copied once", () => {
  const lines = Array.from({ length: 400 }, (_, i) => `let x = x * 0.5 + [${i}, 1] - mean(x) / ${i + 1}`);
  const { module } = checked(`let x = [1, 2]\n${lines.join("\n")}\nprint x\n`);
  const count = (kind) => module.descendants().filter((op) => kind.is(op)).length;
  expect([scf.IndexSwitch, gpu.Alloc, gpu.Memcpy].map(count)).toEqual([1, 1, 2]);
  expect(count(func.Call)).toBeLessThan(30);
});

describe("mg-opt --device", () => {
  test("writes what mlir-opt-19 accepts", () => {
    const sorting = "let x = rand(0, 3, 3)\nprint take(x @ x, argsort(cumsum(exp(x[0]), 0)))";
    const stdin = [...Object.values(NO_TRANSFERS), sorting].map((each) => printOp(front(each))).join("\n// -----\n");
    const lowered = output("mg-opt", ["-O2", "--device=cuda", "--split-input-file"], { stdin });
    expect(output("mlir-opt-19", ["--split-input-file"], { stdin: lowered })).toContain("gpu.launch_func");
  });

  test("leaves alone a module with no tensors", () => {
    const text = `func.func @f(%a: memref<4xf64>) -> memref<4xf64> {
      %b = memref.alloc() : memref<4xf64>
      memref.copy %a, %b : memref<4xf64> to memref<4xf64>
      return %b : memref<4xf64>
    }`;
    expect(printOp(forGpu(parse(text)))).toBe(printOp(parse(text)));
  });

  test("refuses a function that has both tensors and memrefs", () => {
    const text = `func.func @f(%a: memref<4xf64>, %x: tensor<4xf64>) {
      mg.print %x : tensor<4xf64>
      return
    }`;
    expect(() => forGpu(parse(text))).toThrow(/has a memref in a function with tensors/);
  });

  test.for([
    [["--device=tpu"], "--device takes cpu or cuda, not 'tpu'"],
    [["--device=cuda", "--profile"], "--profile cannot be used with --device=cuda"],
  ])("refuses %s", ([flags, message]) => {
    expect(run("mg-opt", ["-O2", ...flags])).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  });
});
