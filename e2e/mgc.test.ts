// mgc with the real stages. packages/mgc/test has what needs none of them.
import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { run, shell, tempFolder } from "./support/tools.ts";

test.for([
  ["a syntax error", "print [[1]] +", /^p\.mg:1:\d+: error: /],
  ["a shape error", "\nprint [[1, 2]] @ [[1, 2]]", /^p\.mg:2:\d+: error: /],
  ["a binary file", Uint8Array.of(0x7f, 0x45, 0x4c, 0x46, 0, 0xff, 0), /^p\.mg:1:\d+: error: /],
])("%s gets one message, and leaves no file", ([, source, message]) => {
  const cwd = tempFolder({ "p.mg": source });
  const { status, stdout, stderr } = run("mgc", ["build", "p.mg"], { cwd, env: { TMPDIR: cwd } });
  expect([status, stdout, readdirSync(cwd)]).toEqual([1, "", ["p.mg"]]);
  expect(stderr).toMatch(message);
  expect(stderr.match(/error:/g)).toHaveLength(1);
  expect(stderr).toMatch(/\nmgc: stage 1 \(mgfront\) failed with exit status 1\n$/);
});

test("a failed check names its line, after the output before it", () => {
  const stdin = "def add(a: tensor[?x1], b: tensor[?x1]) = a + b\nprint [[7]]\nprint add([[1], [2], [3]], [[1], [2]])";
  expect(run("mgc", ["run", "-", "--print", "json"], { stdin })).toEqual({
    status: 134,
    stdout: "[[[7]]]\n",
    stderr: expect.stringMatching(/^<stdin>:1:\d+: error: mg\.add: operand shapes differ .* \(3 vs 2\)\n$/),
  });
});

test("an unknown CPU is bad usage", () => {
  const { status, stderr } = run("mgc", ["run", "-", "--cpu", "no-such-cpu"], { stdin: "print [[1]]" });
  expect([status, stderr]).toEqual([2, expect.stringContaining("no-such-cpu")]);
});

test("what each stage kept builds the same program", () => {
  const script = `mgc run p.mg --keep k
    for file in p.mlir p.affine.mlir p.llvm.mlir p.ll; do mgc run "k/$file"; done`;
  const cwd = tempFolder({ "p.mg": "print exp([[0, 0]]) * 2" });
  expect(shell(script, { cwd })).toEqual({ status: 0, stdout: "[[2, 2]]\n".repeat(5), stderr: "" });
});

test("two libraries link into one program, as objects and as shared libraries", () => {
  const cwd = tempFolder({
    "one.mg": "def twice(a: tensor[?x?]) = a * 2",
    "two.mg": "def free(a: tensor[?x?]) = row_sum(a)",
    "main.c": `#include <stdio.h>
      #include "one.h"
      #include "two.h"
      int main(void) {
        double row[] = {1, 2, 3};
        mg_memref2 a = {row, row, 0, {1, 3}, {3, 1}}, doubled, sum;
        _mlir_ciface_twice(&doubled, &a);
        _mlir_ciface_free(&sum, &doubled);
        printf("%g\\n", sum.aligned[sum.offset]);
        mg_release(doubled.allocated);
        mg_release(sum.allocated);
      }`,
  });
  const script = `set -e; mgc lib one.mg -o out; mgc lib two.mg -o out
    clang-18 -Iout main.c out/one.o out/two.o -pthread -lm -o static && ./static
    clang-18 -Iout main.c out/libone.so out/libtwo.so -o shared && ./shared`;
  expect(shell(script, { cwd })).toEqual({ status: 0, stdout: "12\n12\n", stderr: "" });
});
