import { join } from "node:path";
import { expect, test } from "vitest";
import { tempFolder } from "../../../e2e/support/tools.ts";
import * as compiler from "../src/compiler.ts";

const { DiagnosticError, interpret, parseIR, parseSource, PipelineError, printIR, printLLVMIR, runPasses } = compiler;

test("passes are flags, a pipeline or a list", () => {
  const after = (passes) => printIR(runPasses(parseSource("print [[1, 2]] @ [[3], [4]]"), passes));
  const expected = after("--convert-mg-to-affine '--affine-loop-unroll=unroll-factor=2' -cse");
  expect(expected).not.toBe(after("--convert-mg-to-affine --cse"));
  expect(after("builtin.module(convert-mg-to-affine, affine-loop-unroll{unroll-factor=2}, cse)")).toBe(expected);
  expect(after(["convert-mg-to-affine", "--affine-loop-unroll=unroll-factor=2", "any(cse)"])).toBe(expected);
});

test("a program finds its imports and its data", () => {
  const folder = tempFolder({ "k.mg": "let k = 10\n", "x.csv": "1,2\n" });
  const module = parseSource('import "k.mg"\ninput x: tensor[?x?]\nprint x * k', { file: join(folder, "p.mg") });
  const outcome = interpret(module, { args: [`x=${join(folder, "x.csv")}`], print: "json" });
  expect([outcome.status, JSON.parse(outcome.stdout)]).toEqual([0, [[[10, 20]]]]);
  expect(interpret(module)).toMatchObject({ status: 2, stderr: expect.stringContaining("x") });
});

test("bad input is an exception that says where and why", () => {
  expect(() => parseSource("print y", { file: "p.mg" })).toThrow(/^p\.mg:1:7: error/);
  expect(() => parseIR("func.func @f()")).toThrow(DiagnosticError);
  expect(() => parseIR(Buffer.from(""))).toThrow(/expected a string/);
  expect(() => runPasses("module {}", "--cse")).toThrow(/expected a module/);
  expect(() => runPasses(parseIR(""), "--csee")).toThrow(/no pass 'csee'.*'cse'/);
  expect(() => runPasses(parseIR(""), "--cse=depth=1")).toThrow(PipelineError);
  expect(() => printLLVMIR(parseSource("print 1"))).toThrow(DiagnosticError);
});
