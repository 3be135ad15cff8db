// Each tiling of a product at odd sizes, static and not, against the tensor ops' own semantics.
import { runPasses } from "@mountain-goat/ir-core";
import { expect, test } from "vitest";
import { firstDifference, printedValues } from "../../../../e2e/support/printed.ts";
import { testAll } from "../../../../e2e/support/tools.ts";
import { interpret, parseSource, printIR, registry } from "../../../mgc/src/compiler.ts";
import { gpuSteps } from "../../src/pipelines.ts";

const LARGE_TILE = "memref<2064xf64, #gpu.address_space<workgroup>>";

/** `N` is added to sizes. Those marked are only for the whole suite. */
const PRODUCTS = [
  ["one warp", "relu(data(1, N + 5, 11) @ data(2, 11, N + 9) + data(3, 1, N + 9))"],
  ["small tiles", "data(1, 37, N + 19) @ transpose(data(2, 35, N + 19)) * data(3, 37, 35)"],
  ["a batch", "reshape(data(1, 3 * 18, N + 5), 3, 18, N + 5) @ data(2, N + 5, 4)"],
  ["a long sum", "exp(data(1, 3, N + 301) @ data(2, N + 301, 18) / 9)"],
  ["a sum over rows", "transpose(data(1, N + 520, 3)) @ data(2, N + 520, 4)"],
  ["a side of one number", "ones(3, N + 5) @ (data(2, N + 5, 4) / [1, 1, 1, 0])"],
  ["nothing to add", "data(1, 3, N) @ data(2, N, 4) + 1"],
  ["large tiles", "col_sum(tanh(reshape(data(1, 96 * 33, 9), 96, 33, 9) @ data(2, 9, N + 33)))", true],
];

function printedBy(module) {
  const { status, stdout, stderr } = interpret(module, { print: "json" });
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  return printedValues(stdout);
}

const program = (product, added) =>
  parseSource(`input zero: scalar = 0
def data(seed, n, m) = rand(seed, n, m) - 0.4
print ${product.replaceAll("N", added)}`);

function forGpu(module) {
  runPasses(module, gpuSteps("O2"), { registry, report() {}, verifyEach: false });
  return module;
}

test.for(PRODUCTS.filter(([, , isExtra]) => testAll || !isExtra))("%s", ([name, product]) => {
  const expected = printedBy(program(product, "0"));
  expect(printIR(forGpu(program(product, "0"))).includes(LARGE_TILE)).toBe(name === "large tiles");
  for (const added of ["0", "zero"])
    expect(firstDifference(printedBy(forGpu(program(product, added))), expected)).toBeFalsy();
});

test("a large product and its epilogue are one launch, in large tiles", () => {
  const source = "def f(x: tensor[2048x512], w: tensor[512x1024], b: tensor[1024]) = relu(x @ w + b)";
  const text = printIR(forGpu(parseSource(source, { library: true })));
  expect(text.match(/gpu\.launch_func/g)).toHaveLength(1);
  expect(text).toContain(LARGE_TILE);
});
