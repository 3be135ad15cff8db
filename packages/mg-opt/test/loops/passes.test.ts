import { expect, test } from "vitest";
import { output } from "../../../../e2e/support/tools.ts";
import { optimise } from "./support.ts";

const T = "memref<?x?xf64>";
const copy = (from, to) => `%x = affine.load ${from} : ${T}\naffine.store %x, ${to} : ${T}`;
const nest = (body, range = "0 to %n") => `affine.for %i = ${range} { affine.for %j = ${range} { ${body} } }`;
const kernel = (body) => `func.func @f(%a: ${T}, %b: ${T}, %n: index) { ${body} \n return }`;
const caller = (args) => `func.func @g(%n: index) {
  %p = memref.alloc(%n, %n) : ${T}\n%q = memref.alloc(%n, %n) : ${T}
  call @f(${args}, %n) : (${T}, ${T}, index) -> ()\nreturn }`;
const count = (text, word) => text.split(word).length - 1;
const plain = (source) =>
  output("mg-opt", ["--convert-mg-to-affine"], { stdin: output("mgfront", [], { stdin: source }) });

test.for([
  ["a distance along the outer loop", nest(copy("%a[%i - 1, %j]", "%a[%i, %j]")), 1],
  ["even and odd elements", nest(copy("%a[%i * 2, %j * 2]", "%a[%i * 4 + 1, %j]")), 2],
  ["a step", nest(copy("%a[%i + 1, %j]", "%a[%i, %j]"), "0 to %n step 2"), 2],
  ["a symbolic distance past the bound", nest(copy("%a[%i + symbol(%n), %j]", "%a[%i, %j]")), 2],
  ["a quotient", nest(copy("%b[%i, %j]", "%a[%i floordiv 2, %j]")), 1],
  ["a remainder within the bound", nest(copy("%b[%i, %j]", "%a[%i mod 8, %j mod 7]"), "0 to 8"), 1],
  ["a condition", nest(`affine.if affine_set<(d) : (d == 0)>(%i) { ${copy("%b[%i, %j]", "%a[0, %j]")} }`), 2],
  ["an unknown op", nest(`"other.op"() : () -> ()`), 0],
  ["a store that is not affine", nest(`%x = arith.constant 0.0 : f64\nmemref.store %x, %a[%i, %j] : ${T}`), 0],
  ["a buffer for each trip", nest(`%t = memref.alloca(%n, %n) : ${T}\n${copy("%a[%i, %j]", "%t[0, 0]")}`), 2],
])("which loops are parallel, given %s", ([, body, parallel]) => {
  const { text, remarks } = optimise(kernel(body), "affine-parallelize");
  expect([count(text, "affine.parallel"), remarks.length]).toEqual([parallel, 2 - parallel]);
});

test.for([
  ["", 2],
  [caller("%p, %q"), 2],
  [caller("%p, %p"), 0],
])("arguments are distinct unless a call says otherwise (%#)", ([calls, parallel]) => {
  const { text } = optimise(kernel(nest(copy("%a[%j, %i]", "%b[%i, %j]"))) + calls, "affine-parallelize");
  expect(count(text, "affine.parallel")).toBe(parallel);
});

test("a store to one argument of a public function hides what another holds", () => {
  const body = `${copy("%a[0, 0]", "%b[0, 1]")}\n${copy("%a[0, 0]", "%b[0, 2]").replaceAll("%x", "%y")}`;
  expect(count(optimise(kernel(body), "affine-scalrep").text, "affine.load")).toBe(2);
});

test("distances are reported as MLIR reports them", () => {
  const { remarks } = optimise(kernel(nest(copy("%a[%i - 2, %j + 1]", "%a[%i, %j]"))), "memref-dependence-check");
  expect(remarks).toHaveLength(12);
  expect(remarks.filter((line) => !line.endsWith("false"))).toEqual([
    "dependence from 1 to 0 at depth 1 = [2, 2][-1, -1]",
  ]);
});

test("a skewed dependence stops tiling, and a forward read stops fusion", () => {
  expect(optimise(kernel(nest(copy("%a[%i - 1, %j + 1]", "%a[%i, %j]"))), "affine-loop-tile").remarks).toEqual([
    "not tiled: tiles could reverse a dependence",
  ]);
  const two = nest(copy("%b[%i, %j]", "%a[%i, %j]")) + nest(copy("%a[%i + 1, %j]", "%b[%i, %j]"));
  expect(optimise(kernel(two), "affine-loop-fusion fusion-maximal maximal").remarks).toEqual([
    "not fused with an earlier loop: that could reverse a dependence",
  ]);
});

test("an elementwise chain of any size becomes one nest with no temporaries", () => {
  const source = plain("def f(a: tensor[?x?], b: tensor[?x?], c: tensor[?x?]) = relu(a + b) * c - b / 2");
  const { text } = optimise(source, "affine-loop-fusion", "affine-scalrep");
  expect(["affine.for", "memref.alloc", "affine.load", "affine.store"].map((op) => count(text, op))).toEqual([
    2, 1, 3, 1,
  ]);
});

test("a product of any size is tiled and unrolled, into text that MLIR accepts", () => {
  const source = plain("def f(a: tensor[?x?], b: tensor[?x?]) = a @ b");
  const { text, remarks } = optimise(
    source,
    "affine-loop-tile tile-size=32",
    "affine-loop-unroll",
    "affine-parallelize",
  );
  expect(count(text, /step \(?32/)).toBe(5);
  expect(count(text, "arith.addf")).toBe(5);
  expect(remarks.filter((line) => !line.startsWith("not made parallel"))).toEqual([]);
  expect(output("mlir-opt-19", [], { stdin: text })).toContain("affine.parallel");
});

test("a bad size is refused", () => {
  expect(() => optimise("", "affine-loop-tile tile-sizes=4,0")).toThrow("whole numbers, 1 or more");
});
