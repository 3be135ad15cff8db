import { expect, test } from "vitest";
import { output, run, tempFolder } from "../../../../e2e/support/tools.ts";

const S = "tensor<f64>";
const differentiating = (body) => `func.func @f(%a: ${S}) -> ${S} {
  %x = mg.variable %a : ${S}
  ${body}
  %dx = mg.grad %y wrt %x : ${S} wrt ${S}
  return %dx : ${S}
}`;
const call = (result, callee, argument) => `%${result} = call @${callee}(%${argument}) : (${S}) -> ${S}`;

test("3,000 functions that each call the one before twice get one pullback each", () => {
  const define = (k, body) => `func.func private @g${k}(%x: ${S}) -> ${S} { ${body} return %y : ${S} }`;
  const chain = Array.from({ length: 3000 }, (_, k) =>
    define(
      k,
      k === 0 ? `%y = mg.sin %x : ${S} -> ${S}` : `${call("h", `g${k - 1}`, "x")} ${call("y", `g${k - 1}`, "h")}`,
    ),
  );
  const stdin = [...chain, differentiating(call("y", "g2999", "x"))].join("\n");
  expect(output("mg-opt", ["--mg-autodiff"], { stdin }).match(/func.func private @mg\./g)).toHaveLength(3000);
});

test.for([
  ["an extern function", `func.func private @c(${S}) -> ${S} ${differentiating(call("y", "c", "x"))}`],
  [
    "a 'while' loop",
    differentiating(
      `%y = scf.while (%v = %x) : (${S}) -> ${S} { %on = mg.is_true %v scf.condition(%on) %v : ${S} } do { ^trip(%w: ${S}): scf.yield %w : ${S} }`,
    ),
  ],
])("a path through %s is an error at the grad", ([what, stdin]) => {
  const { status, stderr } = run("mg-opt", ["--mg-autodiff"], { stdin });
  expect(status).toBe(1);
  expect(stderr).toMatch(new RegExp(`:4:\\d+: error: cannot take a derivative through ${what}[^]*:3:\\d+: note`));
});

test("a plugin's op brings its own derivative", () => {
  const cwd = tempFolder({
    "cube.mjs": `export default ({ defineOp, mg, pure }) => ({ dialects: [{ name: "my", summary: "", ops: [
      defineOp("my.cube", {
        summary: "", operands: { input: mg.floatTensor }, results: { result: mg.floatTensor }, traits: [pure],
        derivative: { input: ({ input }, dy, t) => t.mul(dy, t.mul(3, t.mul(input, input))) },
      })] }] });`,
  });
  const stdin = differentiating(`%y = "my.cube"(%x) : (${S}) -> ${S}`);
  const text = output("mg-opt", ["--load-dialect-plugin=cube.mjs", "--mg-autodiff"], { stdin, cwd });
  expect(text).toMatch(/%0 = mg.mul %arg0, %arg0.*\n.*%1 = mg.constant dense<3.*\n.*%2 = mg.mul %1, %0.*\n.*return %2/);
});
