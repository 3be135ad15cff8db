import { describe, expect, test } from "vitest";
import { output, run, tempFolder } from "../../../e2e/support/tools.ts";

const TWICE = `(%x: i32) -> i32 {
  %0 = arith.muli %x, %x : i32
  %1 = arith.muli %x, %x : i32
  %2 = arith.addi %0, %1 : i32
  return %2 : i32
}`;
const NESTED = `func.func @outer${TWICE}\nmodule @inner { func.func @inner${TWICE} }`;

describe("as mlir-opt does", () => {
  test.for([
    [["--pass-pipeline=builtin.module(func.func(cse))"], NESTED],
    [["-p", "builtin.module( builtin.module(any(cse)), strip-debuginfo )", "--mlir-print-debuginfo"], NESTED],
    [["-cse", "-print-op-stats"], NESTED],
    [["--print-op-stats=json", "--verify-roundtrip"], NESTED],
    [["--split-input-file"], `func.func @a${TWICE}\n// -----\nfunc.func @a${TWICE}`],
  ])("%j", ([flags, stdin]) => {
    expect(run("mg-opt", flags, { stdin })).toEqual(run("mlir-opt-19", flags, { stdin }));
  });
});

test.for([
  [["-p", "func.func(cse)"], "expected 'builtin.module('"],
  [["-p", "builtin.module(cse"], "expected ',' or ')' at the end"],
  [["-p", "builtin.module(canonicalise)"], "did you mean 'canonicalize'?"],
  [["-p", "builtin.module(func.func(inline))"], "'inline' runs on 'builtin.module'"],
  [["-p", "builtin.module(inline{max-growth=many})"], "must be a whole number"],
  [["-p", "builtin.module(cse)", "--cse"], "cannot be used with --cse"],
  [["--cpu=skylak"], "did you mean 'skylake'?"],
])("%j is bad usage", ([flags, message]) => {
  expect(run("mg-opt", flags)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
});

test.for([
  ["// expected-error @+1 {{is unknown}}\nno.op", 0, ""],
  ["// expected-error-re @below {{op '{{.*}}' is}}\nno.op", 0, ""],
  ["no.op // expected-error {{something else}}", 1, "unexpected error"],
  ["// expected-warning {{late}}", 1, 'expected warning "late" was not produced'],
])("--verify-diagnostics on %j", ([chunk, status, message]) => {
  const outcome = run("mg-opt", ["--verify-diagnostics", "--split-input-file"], { stdin: `\n\n// -----\n${chunk}` });
  expect(outcome).toMatchObject({ status, stderr: expect.stringContaining(message) });
});

test("--view-op-graph draws each use, and keeps text as text", () => {
  const { stderr } = run("mg-opt", ["--view-op-graph"], { stdin: `func.func @"a\\"b"${TWICE}` });
  expect(stderr.match(/ -> v\d+/g)).toHaveLength(7);
  expect(stderr).toContain('sym_name: \\"a\\\\22b\\"');
});

describe("a plugin at fault is named, with no stack trace", () => {
  const pass = (body) => `export default (api) => ({ passes: [{ name: "p", summary: "", run(root) {\n${body}\n} }] })`;
  test.for([
    ["export default (", "p.mjs"],
    ["export const x = 1", "its default export must be a function"],
    ["export default () => {}", "it must return"],
    [
      'export default (api) => ({ dialects: [{ name: "d", ops: [api.defineOp("d.x", { format: "$y" })] }] })',
      "nothing called 'y'",
    ],
    [pass("root.nothing()"), "in the plugin p.mjs:2:6: root.nothing is not a function"],
  ])("%s", ([source, message]) => {
    const { status, stderr } = run("mg-opt", ["--load-pass-plugin", "p.mjs", "--p"], {
      cwd: tempFolder({ "p.mjs": source }),
    });
    expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
    expect(stderr).not.toContain("    at ");
  });
});

describe("mgc's experiments", () => {
  const cwd = tempFolder({ "p.mg": `let a = [[1, 2], [3, 4]]\n${"let a = a @ a / 8\n".repeat(12)}print exp(a)` });
  const stageTwo = (...flags) => output("mgc", ["mlir", "p.mg", "--stage", "2", ...flags], { cwd });

  test("change stage 2", () => {
    expect(stageTwo("--matmul-order", "ikj", "--outline").match(/func\.func private @mg\.nest/g)).toHaveLength(4);
    expect(stageTwo("--passes", "--lower-affine", "--outline", "--no-outline")).not.toMatch(
      /affine\.for|mg\.nest|vector/,
    );
    expect(stageTwo("-O0", "--fast-math=nnan,ninf")).toContain("fastmath<nnan,ninf>");
  });

  test.for([[["--passes", "cse", "--outline"]], [["--fast-math=fast"]]])("%j keeps the result", ([flags]) => {
    expect(output("mgc", ["run", ...flags, "p.mg"], { cwd })).toBe(output("mgc", ["run", "-O0", "p.mg"], { cwd }));
  });
});
