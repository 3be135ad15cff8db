import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { parseModule, printOp, verify } from "@mountain-goat/ir-core";
import { standardRegistry } from "@mountain-goat/ir-core/dialects";
import { expect, test } from "vitest";
import { environment, run, tempFolder } from "../../../e2e/support/tools.ts";
import { reduce } from "../src/reduce/reduce.ts";

const registry = standardRegistry();
const parse = (text) => parseModule(text, { file: "test.mlir", registry });

async function reduced(text, wanted) {
  const isInteresting = async (candidate) => {
    verify(parse(candidate));
    return wanted.test(candidate);
  };
  const module = await reduce(parse(text), { registry, print: (op) => printOp(op), isInteresting });
  return { text: printOp(module), names: module.descendants().map(({ name }) => name) };
}

const LOOPS = `
func.func private @unused(f64)
func.func private @step(%x: f64, %c: i1) -> f64 {
  %r = scf.if %c -> f64 {
    scf.yield %x : f64
  } else {
    %s = math.sqrt %x : f64
    scf.yield %s : f64
  }
  return %r : f64
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 1000 : index
  %x = arith.constant 2.5 : f64
  %y = scf.for %i = %c0 to %n step %c1 iter_args(%a = %x) -> f64 {
    %c = arith.cmpi eq, %i, %c1 : index
    %b = func.call @step(%a, %c) : (f64, i1) -> f64
    scf.yield %b : f64
  }
  vector.print %y : f64
  return
}`;

test("an op comes out of its branch, its function and its loop", async () => {
  const { names } = await reduced(LOOPS, /^(?=.*math\.sqrt)(?=.*vector\.print)/s);
  expect(names).toEqual(["func.func", "arith.constant", "math.sqrt", "vector.print", "func.return"]);
});

test("a bound is halved for as long as the test allows", async () => {
  expect((await reduced(LOOPS, /constant \d{3,} : index/)).text).toContain("constant 125 : index");
});

test("an op whose result is unused is kept for a test that needs it, and shapes shrink", async () => {
  const { text, names } = await reduced(
    `func.func @main() {
      %a = mg.constant dense<[[1.5, 2.0, 3.0], [4.0, 5.0, 6.0]]> : tensor<2x3xf64>
      %b = mg.exp %a : tensor<2x3xf64> -> tensor<2x3xf64>
      %c = mg.transpose %b : tensor<2x3xf64> to tensor<3x2xf64>
      mg.print %b : tensor<2x3xf64>
      return
    }`,
    /mg\.transpose/,
  );
  expect(names).toEqual(["func.func", "mg.constant", "mg.transpose", "func.return"]);
  expect(text).toContain("dense<1.000000e+00> : tensor<1x1xf64>");
});

test("branches between blocks are straightened", async () => {
  const { names } = await reduced(
    `llvm.func @f(%c: i1, %x: f64) -> f64 {
      llvm.cond_br %c, ^a(%x : f64), ^b
    ^a(%y: f64):
      llvm.cond_br %c, ^b, ^c(%y : f64)
    ^b:
      llvm.br ^a(%x : f64)
    ^c(%z: f64):
      %n = llvm.fneg %z : f64
      llvm.return %n : f64
    }`,
    /fneg/,
  );
  expect(names).toEqual(["llvm.func", "llvm.fneg", "llvm.return"]);
});

test("a loop of blocks loses the arguments that it does not need", async () => {
  const { text } = await reduced(
    `func.func @f(%x: f64) {
      cf.br ^loop(%x, %x : f64, f64)
    ^loop(%a: f64, %b: f64):
      %c = math.sqrt %a : f64
      cf.br ^loop(%c, %b : f64, f64)
    }`,
    /sqrt %\d/,
  );
  expect(text).toContain("^bb1(%0: f64):");
});

const cwd = tempFolder({
  "in.mlir": LOOPS,
  "not-executable": "true",
  "my test": '#!/bin/sh\ngrep -q math.sqrt "$1"',
  // Passes at once on the input and on one smaller module, and then hangs.
  hangs: "#!/bin/sh\necho >> $COUNT\n[ $(wc -l < $COUNT) -le 2 ] || exec sleep 1000",
});

test.for([
  [["--test", "no-such-test"], 1, /the test 'no-such-test' cannot be run\n.*not found/s],
  [["--test", "not-executable"], 1, /cannot be run/],
  [["--test", "grep -q mg.matmul"], 1, /fails on the input \(exit status 1\)/],
  [["--test", "grep -q %n"], 1, /passes on the input, but not once that is read and printed again/],
  [["--test", "sleep 1000; true", "--timeout", "0.1"], 1, /did not end within 0.1 s/],
  [["--test", "true"], 0, /passes on an empty module/],
  [["--test", "my test"], 0, /from \d+ ops to 3,/],
  [[], 2, /--test is needed/],
])("mg-reduce %j", ([args, status, message]) => {
  expect(run("mg-reduce", ["in.mlir", ...args], { cwd })).toMatchObject({
    status,
    stderr: expect.stringMatching(message),
  });
});

test("Ctrl-C gives the smallest module so far, and leaves no file", async () => {
  const env = { ...environment, TMPDIR: tempFolder(), COUNT: "count" };
  const child = spawn("mg-reduce", ["in.mlir", "--test", "hangs"], { cwd, env });
  child.stderr.on("data", (text) => /ops: /.test(text) && !child.killed && child.kill("SIGINT"));
  const [chunks, [status]] = await Promise.all([child.stdout.toArray(), once(child, "exit")]);
  expect(chunks.join("")).toContain("@main");
  expect(chunks.join("")).not.toContain("@unused");
  expect([status, readdirSync(env.TMPDIR)]).toEqual([130, []]);
});
