import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { output, run, shell, tempFolder } from "../../../e2e/support/tools.ts";

const PROGRAM = "def f(x: tensor[?x?], y: tensor[1x?]) = contract(x + y, (0, 1), x, (0, 1))\nprint f([[1]], [[2]])\n";

test("mg-opt reads back what is written, in either form", () => {
  const stdin = PROGRAM;
  const custom = output("mgfront", [], { stdin });
  const generic = output("mgfront", ["--mlir-print-op-generic", "--mlir-print-debuginfo"], { stdin });
  expect(generic).toContain('loc("<stdin>":1:52)');
  for (const text of [custom, generic]) expect(output("mg-opt", [], { stdin: text }).trim()).toBe(custom.trim());
  expect(output("mlir-opt-19", ["--allow-unregistered-dialect"], { stdin: generic })).toContain('"mg.matmul"');
});

test("-o is replaced only on success", () => {
  const cwd = tempFolder({ "good.mg": PROGRAM, "bad.mg": "print x\n", "out.mlir": "old" });
  expect(run("mgfront", ["bad.mg", "-o", "out.mlir"], { cwd })).toEqual({
    status: 1,
    stdout: "",
    stderr: "bad.mg:1:7: error: unknown name 'x'\nprint x\n      ^\n",
  });
  expect(readFileSync(join(cwd, "out.mlir"), "utf8")).toBe("old");
  expect(output("mgfront", ["--lib", "good.mg", "-o", "out.mlir"], { cwd })).toBe("");
  expect(readFileSync(join(cwd, "out.mlir"), "utf8")).toContain('mg.export = "f"');
  expect(readdirSync(cwd)).toEqual(["bad.mg", "good.mg", "out.mlir"]);
});

test.for([
  [["missing.mg"], 1, "cannot read 'missing.mg'"],
  [["--heder"], 2, "did you mean '--header'?"],
  [["--emit", "mlri"], 2, "did you mean 'mlir'?"],
  [["--emit", "mlir", "--header"], 2, "cannot emit both"],
])("%j fails", ([args, status, message]) => {
  expect(run("mgfront", args)).toEqual({ status, stdout: "", stderr: expect.stringContaining(message) });
});

test("headers compile as C and C++ whatever the names, together and twice", () => {
  const cwd = tempFolder({
    "a.mg": "def class(new: tensor[?x?], int: tensor[2x2x2], result: tensor[1x1]) = new\ndef main() = 2\n",
    "b.mg": "def mg_release(INT64_MAX: tensor[?x?], mg_memref2: tensor[?x?]) = mg_memref2\ndef free() = [[1]]\n",
    "use.c": `#include "a.h"\n#include "b.h"\n#include "a.h"
      double use(mg_memref2 *r, const mg_memref2 *m, const mg_memref3 *t) {
        _mlir_ciface_class(r, m, t, m), _mlir_ciface_mg_release(r, m, m), _mlir_ciface_free(r);
        mg_release(r->allocated);
        return _mlir_ciface_main() + r->aligned[r->offset + r->sizes[1] * r->strides[1]];
      }\n`,
  });
  const strict = "-Wall -Wextra -pedantic -Werror -S -o -";
  const { stdout, ...outcome } = shell(
    `mgfront --header a.mg -o a.h && mgfront --emit header b.mg -o b.h &&
     clang-18 ${strict} -std=c11 use.c > /dev/null && clang++-18 ${strict} -std=c++17 -x c++ use.c`,
    { cwd },
  );
  expect(outcome).toEqual({ status: 0, stderr: "" });
  expect(stdout).toMatch(/\s_mlir_ciface_class\b/);
});

test("--depfile lists each imported file once, and paths start from the file that imports", () => {
  const cwd = tempFolder({ "p.mg": 'import "lib/a.mg"\nimport "b.mg"\nprint f(k)\n', "b.mg": "let k = 2\n" });
  mkdirSync(join(cwd, "lib"));
  writeFileSync(join(cwd, "lib/a.mg"), 'import "../b.mg"\ndef f(x) = x * k\n');
  output("mgfront", ["p.mg", "--depfile", "imports"], { cwd });
  expect(readFileSync(join(cwd, "imports"), "utf8")).toBe("lib/a.mg\nb.mg\n");
});
