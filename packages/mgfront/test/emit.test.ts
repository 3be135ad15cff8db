import { expect, test } from "vitest";
import { irOf, opsOf } from "./support.ts";

test("a program is its functions and a main", () => {
  expect(irOf("def f(x: tensor[?x2]) = relu(x)\nprint f([[1, -2]])")).toMatchInlineSnapshot(`
    "module {
      func.func private @f(%arg0: tensor<?x2xf64>) -> tensor<?x2xf64> {
        %0 = mg.relu %arg0 : tensor<?x2xf64> -> tensor<?x2xf64>
        return %0 : tensor<?x2xf64>
      }
      func.func @main() -> i32 {
        %0 = mg.constant dense<[[1.000000e+00, -2.000000e+00]]> : tensor<1x2xf64>
        %cast = tensor.cast %0 : tensor<1x2xf64> to tensor<?x2xf64>
        %1 = call @f(%cast) : (tensor<?x2xf64>) -> tensor<?x2xf64>
        mg.print %1 : tensor<?x2xf64>
        %c0_i32 = arith.constant 0 : i32
        return %c0_i32 : i32
      }
    }
    "
  `);
});

test("each op has its fixed spelling", () => {
  const body =
    "permute(reshape(row_sum(col_max(ge(-a * a - a, exp(a) / sqrt(log(a))) @ transpose(a))), 1, 1, 1), 2, 0, 1)";
  expect(opsOf(`def f(a: tensor[2x3]) = ${body}`)).toMatchInlineSnapshot(`
    "%0 = mg.neg %arg0 : <2x3> -> <2x3>
    %1 = mg.mul %0, %arg0 : <2x3>, <2x3> -> <2x3>
    %2 = mg.sub %1, %arg0 : <2x3>, <2x3> -> <2x3>
    %3 = mg.exp %arg0 : <2x3> -> <2x3>
    %4 = mg.log %arg0 : <2x3> -> <2x3>
    %5 = mg.sqrt %4 : <2x3> -> <2x3>
    %6 = mg.div %3, %5 : <2x3>, <2x3> -> <2x3>
    %7 = mg.ge %2, %6 : <2x3>, <2x3> -> <2x3>
    %8 = mg.transpose %arg0 : <2x3> to <3x2>
    %9 = mg.matmul %7, %8 : <2x3>, <3x2> -> <2x2>
    %10 = mg.reduce %9 {axis = 0 : i64, kind = "max"} : <2x2> -> <1x2>
    %11 = mg.reduce %10 {axis = 1 : i64, kind = "sum"} : <1x2> -> <1x1>
    %12 = mg.reshape %11 : <1x1> -> <1x1x1>
    %13 = mg.permute %12 {permutation = array<i64: 2, 0, 1>} : <1x1x1> -> <1x1x1>"
  `);
});

test("a number beside a tensor is mg.scalar, and elsewhere a tensor of rank 0", () => {
  expect(opsOf("let a = [[1, 2]]\nprint ge(1 - a / 2, 3)\nprint 4")).toMatchInlineSnapshot(`
    "%0 = mg.constant dense<[[1.000000e+00, 2.000000e+00]]> : <1x2>
    %1 = mg.scalar %0 {op = "div", reversed = false, value = 2.000000e+00 : f64} : <1x2> -> <1x2>
    %2 = mg.scalar %1 {op = "sub", reversed = true, value = 1.000000e+00 : f64} : <1x2> -> <1x2>
    %3 = mg.constant dense<3.000000e+00> : <>
    %4 = mg.ge %2, %3 : <1x2>, <> -> <1x2>
    mg.print %4 : <1x2>
    %5 = mg.constant dense<4.000000e+00> : <>
    mg.print %5 : <>"
  `);
});

test.for([
  ["0.1 + 0.2", "0.30000000000000004"],
  ["8 / 2 / 2 - 1 - 3", "-2.000000e+00"],
  ["2 + 3 * -4", "-1.000000e+01"],
  ["-0", "-0.000000e+00"],
  ["0 - 0", "0.000000e+00"],
  ["1 / -0", "0xFFF0000000000000"],
  ["ge(0 / 0, 0 / 0) + ge(relu(0 / 0), 0)", "0.000000e+00"],
  ["sqrt(9) + exp(0) + log(1) + relu(-3)", "4.000000e+00"],
  ["(3.) + .5 + 1E1 + 007", "2.050000e+01"],
])("%s folds to %s", ([expression, value]) => {
  expect(opsOf(`print ${expression}`).split("\n")[0]).toBe(`%0 = mg.constant dense<${value}> : <>`);
});

test("only a static 1 stretches, and every other axis keeps its own size", () => {
  expect(opsOf("def f(a: tensor[?x?], b: tensor[1x?], c: tensor[3x?]) = a + b + c")).toMatchInlineSnapshot(`
    "%dim = tensor.dim %arg0, %c0 : <?x?>
    %dim_0 = tensor.dim %arg1, %c1 : <1x?>
    %0 = mg.broadcast %arg1 sizes(%dim, %dim_0) : <1x?> -> <?x?>
    %1 = mg.add %arg0, %0 : <?x?>, <?x?> -> <?x?>
    %2 = mg.add %1, %arg2 : <?x?>, <3x?> -> <3x?>"
  `);
});

test("shapes line up at the last axis", () => {
  expect(opsOf("def f(a: tensor[2x1x4], b: tensor[3x1]) = a * b")).toMatchInlineSnapshot(`
    "%0 = mg.broadcast %arg0 : <2x1x4> -> <2x3x4>
    %1 = mg.broadcast %arg1 : <3x1> -> <2x3x4>
    %2 = mg.mul %0, %1 : <2x3x4>, <2x3x4> -> <2x3x4>"
  `);
});

test("contract is a product, with only the moves that it needs", () => {
  expect(opsOf("def f(a: tensor[2x3], b: tensor[3x4]) = contract(a, (1), b, (0,))")).toMatchInlineSnapshot(
    `"%0 = mg.matmul %arg0, %arg1 : <2x3>, <3x4> -> <2x4>"`,
  );
  expect(opsOf("def f(a: tensor[2x3x4], b: tensor[5x3]) = contract(a, (1), b, (1))")).toMatchInlineSnapshot(`
    "%0 = mg.permute %arg0 {permutation = array<i64: 0, 2, 1>} : <2x3x4> -> <2x4x3>
    %1 = mg.reshape %0 : <2x4x3> -> <8x3>
    %2 = mg.permute %arg1 {permutation = array<i64: 1, 0>} : <5x3> -> <3x5>
    %3 = mg.matmul %1, %2 : <8x3>, <3x5> -> <8x5>
    %4 = mg.reshape %3 : <8x5> -> <2x4x5>"
  `);
});

test("contract checks each pair of run-time sizes, since their products may agree", () => {
  const ops = opsOf("def f(a: tensor[?x?], b: tensor[?x3]) = contract(a, (0, 1), b, (0, 1))");
  expect(ops.match(/mg.check_equal.*/g)).toMatchInlineSnapshot(`
    [
      "mg.check_equal %dim, %dim_2, "contract: paired axes 0 and 0 differ at runtime"",
      "mg.check_equal %dim_0, %c3, "contract: paired axes 1 and 1 differ at runtime"",
    ]
  `);
});

const NAMES = "def main() = [[1]]\ndef f() = main()\ndef f() = f()\ndef g() = 2\nprint f()";

test("main and a redefinition get a suffix", () => {
  expect(irOf(NAMES).match(/(func|private|call) @[\w.]+/g)).toMatchInlineSnapshot(`
    [
      "private @main.1",
      "private @f",
      "call @main.1",
      "private @f.1",
      "call @f",
      "private @g",
      "func @main",
      "call @f.1",
    ]
  `);
});

test("a library exports the last function of each name, and has no main", () => {
  expect(irOf(NAMES, { library: true }).match(/func\.func.*/g)).toMatchInlineSnapshot(`
    [
      "func.func private @main.1() -> tensor<1x1xf64> attributes {mg.export = "main"} {",
      "func.func private @f() -> tensor<1x1xf64> {",
      "func.func private @f.1() -> tensor<1x1xf64> attributes {mg.export = "f"} {",
      "func.func private @g() -> tensor<f64> attributes {mg.export = "g"} {",
    ]
  `);
});

test("a body sees the top level's numbers as they were at the def", () => {
  const ops = opsOf("let k = 2\ndef half() = 1 / k\nlet k = 5\nprint [[half(), k]]");
  expect(ops).toContain("dense<[[5.000000e-01, 5.000000e+00]]>");
});

test("an op is at its operator, and an argument's cast at the call", () => {
  const ir = irOf("def f(x: tensor[?x?]) = x\nprint f(\n  [[1]]) + -f([[2]])", { debugInfo: true });
  const places = [...ir.matchAll(/(tensor\.cast|mg\.(?:add|neg|print)).*"p.mg":(\d+:\d+)/g)].map((match) =>
    match.slice(1).join(" "),
  );
  expect(places).toEqual(["tensor.cast 2:7", "tensor.cast 3:13", "mg.neg 3:12", "mg.add 3:10", "mg.print 2:1"]);
});

test.for([
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["a byte-order mark", (text) => `\uFEFF${text}`],
  ["tabs", (text) => text.replaceAll(" ", "\t")],
  ["no last newline", (text) => text.trimEnd()],
  ["blank lines, padding and comments", (text) => text.replaceAll("\n", "  # ([ caf\uFFFD\n\n  ")],
  ["trailing commas", (text) => text.replace(/[\])]/g, ",$&")],
])("%s changes nothing", ([, change]) => {
  const clean = "def f(x: tensor[? x 2]) = (x + 1)\nprint f([[1, -2],\n[+3, 4]])\n";
  expect(irOf(change(clean))).toBe(irOf(clean));
});
