// Each form of kernel at odd sizes, static and not, against the CPU's plain lowering. The interpreter reports races.
import { runPasses } from "@mountain-goat/ir-core";
import { describe, expect, test } from "vitest";
import { firstDifference, printedValues } from "../../../../e2e/support/printed.ts";
import { testAll } from "../../../../e2e/support/tools.ts";
import { interpret, parseSource, printIR, registry } from "../../../mgc/src/compiler.ts";
import { gpuSteps, LEVELS } from "../../src/pipelines.ts";

const PRELUDE = `input zero: scalar = 0
def fraction(a) = a - floor(a)
def data(seed, n) = fraction((range(n) + seed) * 0.6180339887) - 0.4
def matrix(seed, n, m) = reshape(data(seed, n * m), n, m)
`;

const PROGRAMS = {
  stretches: (n, m) => `let a, r, c = matrix(1, ${n}, ${m}), data(2, ${m}), matrix(3, ${n}, 1)
    let c = c * 2
    print a * c + r, c, reshape(a, 1, ${n}, ${m}) + reshape(data(4, 2), 2, 1, 1)`,
  transposes: (n, m) => `let a, b = matrix(1, ${n}, ${m}), matrix(2, ${m}, ${n})
    print transpose(a) * b, transpose(reshape(data(3, 2 * ${n} * ${m}), 2, ${n}, ${m})) + transpose(a)`,
  rows: (n, m) => `let a, c = matrix(1, ${n}, ${m}), matrix(2, ${n}, 1) * 3
    let centred = a * c - row_mean(a * c)
    print centred / row_max(abs(centred) + 1), row_sum(a + c * 2) + c * 2`,
  columns: (n, m) => `let a = matrix(1, ${n}, ${m})
    let b = a * a
    print col_mean(b), col_max(b), b, sum(reshape(data(2, 2 * ${n} * ${m}), 2, ${n}, ${m}), 1)`,
  sums: (n, m) => `let a = matrix(1, ${n}, ${m})
    print sum(a), sum(a, 0), sum(a, 1), sum(transpose(a), 1)`,
  cumsum: (n, m) => `let a = matrix(1, ${n}, ${m})
    print cumsum(a, 0), cumsum(a, 1), grad(sum(cumsum(a, 1) * a), a)`,
  take: (n, m) => `let a, picks = matrix(1, 7, ${m}), floor(data(2, ${n}) * 10)
    let taken = take(a, picks)
    print taken, grad(sum(taken * matrix(3, ${n}, ${m})), a)`,
  updates: (n, m) => `let a = matrix(1, ${n}, ${m})
    let a[1:, 1:] = a[:-1, :-1] * 2
    let a[:, :1] = row_sum(a)
    print a`,
};

/** Rows, columns, and whether it is only for the whole suite. */
const SHAPES = {
  stretches: [
    [37, 29],
    [3, 1],
    [0, 5, true],
    [5, 0, true],
  ],
  transposes: [
    [33, 18],
    [40, 3, true],
    [64, 32, true],
  ],
  rows: [
    [11, 5],
    [2, 300],
    [1, 4200],
    [9, 1, true],
    [3, 130, true],
    [2, 2049],
    [2, 4096, true],
    [0, 4200, true],
  ],
  columns: [
    [3, 70],
    [600, 5],
    [150, 33, true],
    [2100, 2, true],
    [1, 3, true],
  ],
  sums: [
    [0, 3],
    [3, 0],
    [2, 5000, true],
    [1, 1, true],
  ],
  cumsum: [
    [5, 37],
    [1, 1100],
    [70, 3, true],
    [0, 3, true],
    [3, 0, true],
  ],
  take: [
    [20, 3],
    [530, 1],
    [600, 35, true],
    [0, 2, true],
  ],
  updates: [
    [9, 35],
    [2, 2, true],
  ],
};

function compiled(source, steps) {
  const module = parseSource(PRELUDE + source);
  runPasses(module, steps, { registry, report() {}, verifyEach: testAll });
  return module;
}

function printedBy(module) {
  const { status, stdout, stderr } = interpret(module, { print: "json" });
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  return printedValues(stdout);
}

describe.for(Object.keys(PROGRAMS))("%s", (name) => {
  test.for(SHAPES[name].filter(([, , isExtra]) => testAll || !isExtra))("%i by %i", ([n, m]) => {
    const expected = printedBy(compiled(PROGRAMS[name](n, m), LEVELS.O0.steps("x86-64-v3")));
    for (const source of [PROGRAMS[name](n, m), PROGRAMS[name](`(zero + ${n})`, `(zero + ${m})`)])
      expect(firstDifference(printedBy(compiled(source, gpuSteps("O2"))), expected)).toBeFalsy();
  });
});

describe("structure", () => {
  const stepsUpTo = (name) => {
    const steps = gpuSteps("O2");
    return steps.slice(0, steps.findIndex(({ pass }) => pass.name === name) + 1);
  };
  const written = (type, expression, last = "mg-generate-gpu-kernels") =>
    printIR(compiled(`input a: tensor[${type}]\ninput b: tensor[${type}]\noutput c = ${expression}`, stepsUpTo(last)));
  const count = (text, pattern) => text.match(pattern)?.length ?? 0;

  test.for([
    ["a softmax", "softmax(a)", 1],
    ["a product and its epilogue", "relu(a @ b + a)", 1],
    ["what leads to a product", "exp(a) @ b", 2],
    ["a reduction of a product", "row_sum(a @ b)", 2],
    ["a sum down the columns", "col_sum(exp(a) * b)", 1],
    ["sums both ways", "col_sum(a / row_sum(a))", 2],
    ["a running sum", "cumsum(a * b, 1) + 1", 3],
  ])("the kernels of %s", ([, expression, kernels]) => {
    expect(count(written("64x64", expression, "mg-fuse"), /call @mg\.kernel\./g)).toBe(kernels);
  });

  test.for([
    ["a chain", "4096x4096", "relu(a * b + 1)", { launches: 1, shuffles: 0, barriers: 0 }],
    ["a transpose", "4096x4096", "transpose(a) + b", { launches: 1, shuffles: 0, barriers: 1 }],
    ["a softmax of narrow rows", "4096x10", "softmax(a)", { launches: 1, shuffles: 4, barriers: 0 }],
    ["a softmax with a warp for each row", "4096x256", "softmax(a)", { launches: 1, shuffles: 10, barriers: 0 }],
    ["a softmax with a block for each row", "4096x4096", "softmax(a)", { launches: 1, shuffles: 10, barriers: 2 }],
    ["a long sum", "16000000", "sum(a * b)", { launches: 2, shuffles: 10, barriers: 2 }],
    ["a sum down long columns", "100000x64", "col_sum(a * b)", { launches: 2, shuffles: 0, barriers: 2 }],
  ])("the launches of %s", ([, type, expression, expected]) => {
    const text = written(type, expression);
    const [launches, shuffles, barriers] = [/gpu\.launch_func/g, /gpu\.shuffle/g, /gpu\.barrier/g].map((op) =>
      count(text, op),
    );
    expect({ launches, shuffles, barriers }).toEqual(expected);
  });

  test("tensors of one shape are one run of elements, whatever their sizes", () => {
    const [device] = written("?x?x?", "a * b").match(/gpu\.func[\s\S]*gpu\.return/);
    expect(device).not.toMatch(/divui|remui/);
  });

  test("a tiny tensor takes one warp, and a grid past CUDA's limit is launched in pieces", () => {
    expect(written("2x3", "a * b")).toContain("known_block_size = array<i32: 32, 1, 1>");
    expect(written("?", "a * b")).toMatch(/scf\.for .* step %c2147483647 \{[^}]*gpu\.launch_func/);
  });
});
