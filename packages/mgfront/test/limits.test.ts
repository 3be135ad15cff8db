// Recursion along a chain would overflow the stack here, and quadratic work would run into the timeout.
import { expect, test } from "vitest";
import { LIMITS } from "../src/index.ts";
import { diagnosticsOf, errorsOf, irOf } from "./support.ts";

const A = "let a = [[1, 2]]\n";

test.for([
  ["terms", `print a${" + a".repeat(20_000)}`, /mg\.add/g],
  ["factors", `print a${" / 2".repeat(20_000)}`, /mg\.scalar/g],
  ["signs", `print ${"-".repeat(20_000)}a`, /mg\.neg/g],
  ["statements", "let a = a * a\n".repeat(20_000), /mg\.mul/g],
])("20,000 %s compile", ([, program, op]) => {
  expect(irOf(A + program).match(op)).toHaveLength(20_000);
});

test.for([
  ["(", ")"],
  ["exp(", ")"],
  ["1 + 2 * -relu(", ")"],
])("%s nests up to the limit", ([open, close]) => {
  const nested = (depth) => `${A}print ${open.repeat(depth)}a${close.repeat(depth)}\nprint nope`;
  expect(errorsOf(nested(LIMITS.nesting))).toMatch(/^p.mg:3:7: error: unknown name/);
  for (const depth of [LIMITS.nesting + 1, 100_000]) {
    expect(diagnosticsOf(nested(depth))).toMatchObject([{ message: "brackets nest deeper than the limit of 256" }]);
  }
});

test.for([
  ["rank 9, and the limit is 8", "print reshape(a, 2, 1, 1, 1, 1, 1, 1, 1, 1)"],
  ["rank 9, and the limit is 8", "print [[[[[[[[[1]]]]]]]]]"],
  ["rank 10, and the limit is 8", "let b = reshape(a, 2, 1, 1, 1, 1)\nprint contract(b, (), b, ())"],
  ["limit of 2^48 elements", "def f(x: tensor[99999999999999999999999x1]) = x"],
  ["limit of 2^48 elements", "def f(x: tensor[?x?]) = reshape(x, 1e15, 1e15)"],
  ["limit of 2^53", "print zeros(1e300)"],
  ["limit of 2^48 elements", "def f(x: tensor[1000000000x1]) = x + transpose(x)"],
  ["limit of 500000 operations", `print ${"-".repeat(LIMITS.operations)}a`],
  ["limit of 500000 operations", "print 1\n".repeat(LIMITS.operations)],
])("a program is refused for %s", ([reason, program]) => {
  expect(diagnosticsOf(A + program)).toMatchObject([{ message: expect.stringContaining(reason) }]);
});

test.for([
  ["calls", (call) => `= ${"abs(".repeat(250)}${call}${")".repeat(250)}`],
  ["operators", (call) => `= ${"(1 or 1 + 2 * -".repeat(80)}${call}${")".repeat(80)}`],
  ["blocks", (call) => `{\n${"if 1 { ".repeat(60)}print ${call}${" }".repeat(60)}\nreturn x }`],
])("deep %s in a chain of generic functions meet a limit, not the stack's end", ([, body]) => {
  const functions = Array.from({ length: 12 }, (_, i) => `def f${i + 1}(x) ${body(`f${i}(x)`)}`);
  expect(errorsOf(`def f0(x) = x\n${functions.join("\n")}\nprint f12([1])`)).toContain("limit of 512");
});
