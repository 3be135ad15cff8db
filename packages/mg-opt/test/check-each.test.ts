import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseModule } from "@mountain-goat/ir-core";
import { standardRegistry } from "@mountain-goat/ir-core/dialects";
import { expect, test } from "vitest";
import { output, run, shell, tempFolder, testAll } from "../../../e2e/support/tools.ts";
import { firstDifference } from "../src/inspect/output-difference.ts";

const plugin = `--load-pass-plugin=${join(import.meta.dirname, "faults.mjs")}`;
const front = (source) => output("mgfront", ["--mlir-print-debuginfo"], { stdin: source });
const cwd = tempFolder({
  "x.csv": "1,2\n3,5\n",
  "y.npy": "old",
  "p.mlir": front("input x: tensor[2, 2]\noutput y = x - transpose(x)"),
});
const check = (...args) => run("mg-opt", [plugin, "p.mlir", "--check-each", ...args], { cwd });

test("sound passes go through, and no file is written", () => {
  const checked = check("-O2", "--run-args=x=x.csv y=y.npy");
  expect(checked).toEqual({ status: 0, stdout: output("mg-opt", ["p.mlir", "-O2"], { cwd }), stderr: "" });
  expect([readFileSync(join(cwd, "y.npy"), "utf8"), readdirSync(cwd).length]).toEqual(["old", 3]);
});

test.for([
  [
    ["--cse", "--swap-sub", "-O2"],
    "",
    /--swap-sub changes.*\n.*line 1 of the output, item 2, element \[0, 1\]: was -1, is now 1\n/,
  ],
  [["--swap-sub"], "y=y.npy", /the file y.npy, element \[0, 1\]: was -1, is now 1\n/],
  [["--nudge-sub", "--check-tolerance=1e-13"], "y=y.csv", /--nudge-sub changes.*\n.*the file y.csv/],
  [["--convert-mg-to-affine", "--drop-stores"], "", /--drop-stores breaks the program\n.*note: /],
  [["--convert-mg-to-affine", "--drop-frees"], "", /--drop-frees breaks the program\n.*note: /],
])("%j is named, with a command that reproduces it", ([flags, more, message]) => {
  const { status, stdout, stderr } = check(...flags, `--run-args=x=x.csv ${more}`);
  expect([status, stdout, stderr]).toEqual([1, "", expect.stringMatching(message)]);
  expect(shell(/to reproduce: (.*)/.exec(stderr)[1], { cwd }).stderr).toMatch(message);
});

test("rounding is no difference", () => {
  expect(check("--nudge-sub", "--run-args=x=x.csv")).toMatchObject({ status: 0, stderr: "" });
});

test("a program that cannot start is not taken for one that agrees", () => {
  expect(check("--swap-sub")).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/missing argument x=PATH.*--run-args/s),
  });
  const options = { stdin: 'func.func @main() {\n"un.known"() : () -> ()\nreturn\n}' };
  const { status, stderr } = run("mg-opt", ["--allow-unregistered-dialect", "--cse", "--check-each"], options);
  expect([status, stderr]).toEqual([1, expect.stringContaining("could not run the program at any point")]);
});

test.for([
  ["[[1000, 1e-7]]", "[[1000, 2e-7]]", undefined],
  ["[1000, 1e-7]", "[1000, 2e-7]", "line 1 of the output, item 2: was 1e-7, is now 2e-7"],
  ['[["inf", "nan", 1]]', '[["inf", "nan", 2]]', "line 1 of the output, element [2]: was 1, is now 2"],
  ['[[1, "nan"]]', "[[1, 0]]", "line 1 of the output, element [1]: was nan, is now 0"],
  ["[[1, 2]]", "[[[1, 2]]]", "line 1 of the output: was a tensor of shape 2, is now a tensor of shape 1x2"],
  ["a\n( 1, 2 )", "a\n( 1, 3 )", "line 2 of the output, number 2: was 2, is now 3"],
  ["a\nb", "a", "line 2 of the output: was 'b', is now missing"],
])("%j beside %j", ([before, after, difference]) => {
  const outcome = (text) => ({ status: 0, stdout: `${text}\n`, stderr: "", files: new Map() });
  expect(firstDifference(outcome(before), outcome(after), 1e-9)).toBe(difference);
});

/** A tangle of products, stretches and reductions, with one subtraction in its middle. */
function tangle(lines) {
  const steps = [
    "tanh(a @ b)",
    "sin(a * b) + a",
    "a / (row_sum(exp(b)) + 1)",
    "cos(transpose(a) + b)",
    "a + relu(b) / 3",
  ];
  const body = Array.from({ length: lines }, (_, i) => {
    const value = i === lines >> 1 ? "a - b" : steps[(i * i + (i >> 1)) % steps.length];
    return `let a, b = ${value}, a${i % 20 === 19 ? "\nprint a" : ""}`;
  });
  return ["let a = [[1, 2], [3, 4]] / 5", "let b = [[0.5, -1], [2, 0.25]]", ...body, "print a, b"].join("\n");
}

test("a wrong pass in the middle of -O2 is named, and the program shrinks to a few ops", () => {
  const opsIn = (text) => parseModule(text, { file: "", registry: standardRegistry() }).descendants().length;
  const program = front(tangle(testAll ? 190 : 12));
  expect(opsIn(program)).toBeGreaterThan(testAll ? 500 : 30);
  const passes = run("mg-opt", ["-O2", "--dump-pass-pipeline"]).stderr.split("\n")[1].split(",");
  const pipeline = passes.toSpliced(passes.length >> 1, 0, "swap-sub").join(",");
  const script = `#!/bin/sh\nmg-opt '${plugin}' -p '${pipeline}' --check-each "$1" 2>&1 | grep -q 'the pass --swap-sub changes'`;
  const small = output("mg-reduce", ["--test", "wrong"], { cwd: tempFolder({ wrong: script }), stdin: program });
  expect(small).toContain("mg.sub");
  expect(opsIn(small)).toBeLessThanOrEqual(10);
});
