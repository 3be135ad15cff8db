import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { compile } from "../src/index.ts";
import { compileFile, programsIn } from "./support.ts";

const LIBRARY = "let k = 2\ndef scaled(x) = k * x\ndef noisy(x, s) = x + rand(s, 2)\ndef take(a, _b) = a";
const importer = { open: (file) => ({ file, text: LIBRARY }), identify: (file) => file };

/** `;` stands for the end of a line. */
const warningsOf = (text, warnsOfUnused = false) =>
  compile(text.replaceAll("; ", "\n"), { file: "p.mg", importer, warnsOfUnused }).warnings.map(
    ({ location, message }) => `${location.line}: ${message}`,
  );

test.for([
  ["let c = [[1], [2]]; print c - [1, 2]", /^2: .*'c' \(2x1\)/],
  ["def f(a, b) = a - b; print f([[1], [2]], [1, 2]), f([[1], [2], [3]], [1, 2, 3])", /^1: .*'a' \(2x1\)/],
  ["let k = 2; def f(x) = k * x; let k = 3; let k = 4", /^3: 'f' goes on using the earlier value of 'k'/],
  ["let k = 2; def f(x) = k * x; for i in 0..2 {; let k = k + 1; }", /^4: 'f' goes on/],
  ["let w = 1; let h = 2 * w; let w = w + 1; print grad(h * w, w)", /^4: 'h \* w' also depends on an earlier 'w'/],
  ["let w = 1; let h = 2 * w; for i in 0..2 {; let w = w - grad(h * w, w); }", /^4: .*an earlier 'w'/],
  ["let a = [1, 2]; print take(a, a > 1)", /^2: 'a > 1' is a comparison/],
  ["let a = [1, 2]; let big = (a > 1 and a < 3); print take(a, big)", /^3: 'big' is a comparison/],
  ["let seed = 1; for i in 0..2 {; let s = seed + 1; print rand(s, 2); }", /^4: 'rand' draws the same/],
  ["for i in 0..2 { for j in 0..2 { print randn(i, 2) } }", /^1: 'randn' draws the same/],
  ["def f(x, s) = x + rand(s, 2); def g(s, x) = f(x, s); for i in 0..2 { print g(7, i) }", /^3: 'g' draws the same/],
  ["print maximum([[1], [2]], [1, 2])", /^1: .*stretch each other, to 2x2/],
  ['import "lib.mg"; let k = 3', /^2: 'scaled' goes on/],
  ['import "lib.mg"; for i in 0..2 { print noisy(i, 1) }', /^2: 'noisy' draws the same/],
])("%j is warned of once", ([text, warning]) => {
  expect(warningsOf(text)).toEqual([expect.stringMatching(warning)]);
});

test.for([
  "print [[1], [2]] - [[1, 2]], [[1, 2], [3, 4]] - [1, 2], [[1], [2]] - [1], [[1, 2]] * 2",
  "print one_hot([1, 0] > 0, 2), solve(eye(2), [1, 2])",
  "let k = 2; def f(k) = k; def g(x: tensor[k]) = k; def h(x) {; let k = 1; return k; }; let k = 3",
  "let w = 1; let w = 2 * w; print grad(w * w, w)",
  "let w = [1]; let h = stop_grad(w) + size(w); let w = w + 1; print grad(h * w, w)",
  "let w, b = 1, 2; let dw, db = grad(w * b, w, b); let w, b = w - dw, b - db; print grad(w * b, w)",
  "let w, old = 1, 1; for i in 0..2 { let old, w = w, w - grad(w * w, w) }; print grad(w * old, w)",
  "def step(w, b) {; return w - grad(w * b, w), b - w; }; let w, b = 1, 2; let w, b = step(w, b); print grad(w * b, w)",
  "let a = [1, 2]; print take(a, (a > 1) * 1); def take(a, b) = a; print take(a, a > 1)",
  "let s = 0; while s < 2 {; print rand(s, 2); let s = s + 1; }; print rand(s, 2)",
  "def f(x, s) = x + rand(s, 2); for i in 0..2 { print f(1, 3 * i) }",
  "for i in 0..2 {; let s = 0; if i { let s = 1 }; print rand(s, 2); }",
])("%j is not warned of", (text) => expect(warningsOf(text)).toEqual([]));

test("unused names are warned of only on request", () => {
  const text = "input x: tensor[n, d]; def f(a, _b) = 1; let y = [1]; let y[0] = 2; for i in 0..n { print 1 }";
  expect(warningsOf(text)).toEqual([]);
  expect(warningsOf(text, true)).toEqual([
    "1: the input 'x' is never used",
    "2: the function 'f' is never used",
    "2: the parameter 'a' is never used",
    "3: the variable 'y' is never used",
  ]);
});

test.for([
  "let k = 2; def f(x) = x",
  "if 1 { let a = 1 } else { let a = 2 }; output a",
  "let n = 2; let v: tensor[n] = [1, 2]; print v",
  'import "lib.mg"; print take([1], [1] > 0)',
])("%j has no unused name", (text) => expect(warningsOf(text, true)).toEqual([]));

test("no example is warned of", () => {
  for (const file of programsIn("examples")) {
    expect(compileFile(file, readFileSync(file, "utf8"), { warnsOfUnused: true }).warnings, file).toEqual([]);
  }
});
