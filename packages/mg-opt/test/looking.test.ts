import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describePipeline, parsePipeline, step } from "@mountain-goat/ir-core";
import { describe, expect, test } from "vitest";
import { output, run, shell, tempFolder } from "../../../e2e/support/tools.ts";
import { diffIR } from "../src/inspect/ir-diff.ts";
import { passesByName } from "../src/passes.ts";
import { LEVELS } from "../src/pipelines.ts";

const stdin = `func.func @f(%x: i32) -> i32 {
  %0 = arith.muli %x, %x : i32
  %1 = arith.muli %x, %x : i32
  %2 = arith.addi %0, %1 : i32
  return %2 : i32
}`;

describe("dumps are mlir-opt's", () => {
  test.for([
    ["--cse --canonicalize --mlir-print-ir-before=cse --mlir-print-ir-after-all --mlir-print-ir-after-change"],
    ["--affine-loop-tile --lower-affine --convert-arith-to-llvm --mlir-print-ir-before-all"],
    ["-p builtin.module(func.func(cse)) --mlir-print-ir-after=cse,inline --mlir-print-ir-module-scope"],
  ])("%s", ([flags]) => {
    const args = [...flags.split(" "), "--mlir-disable-threading"];
    expect(run("mg-opt", args, { stdin })).toEqual(run("mlir-opt-19", args, { stdin }));
  });

  test("in a tree", () => {
    const [ours, theirs] = ["mg-opt", "mlir-opt-19"].map((tool) => {
      const cwd = tempFolder();
      const pipeline = "builtin.module(func.func(cse),cse,func.func(cse,canonicalize),symbol-dce)";
      output(tool, ["-p", pipeline, "--mlir-print-ir-after-all", "--mlir-print-ir-tree-dir=dumps"], { stdin, cwd });
      const files = readdirSync(cwd, { recursive: true }).filter((file) => file.endsWith(".mlir"));
      return files.sort().map((file) => [file, readFileSync(join(cwd, file), "utf8")]);
    });
    expect(ours).toHaveLength(5);
    expect(ours).toEqual(theirs);
  });
});

test("rewrites are traced, counted and timed", () => {
  const program = "print transpose(transpose([[1, 2]]))";
  const flags = "--canonicalize -O0 --lower-affine --trace-rewrites --mlir-pass-statistics --mlir-timing";
  const { stderr } = shell(`mgfront --mlir-print-debuginfo | mg-opt ${flags}`, { stdin: program });
  expect(stderr).toContain("<stdin>:1:7: [canonicalize] rule 'mg.transpose(mg.transpose(x)) = x': mg.transpose ->");
  expect(stderr).toMatch(/Canonicalizer\n.*0 ops-added.*\n.*2 ops-removed.*\n.*\n.*1 rules.*\n.*1 dead-ops/);
  expect(stderr).toMatch(/\d \( *[\d.]+%\) {2}MgAutodiff\n/);
});

describe("a diff", () => {
  const changed = (before, after) => diffIR(before.join("\n"), after.join("\n")).match(/^[-+].*/gm);

  test("leaves out lines that were only renumbered", () => {
    const before = ["%0 = a", "%1 = b", "%2 = c %1", "return %2"];
    expect(changed(before, ["%0 = b", "%1 = c %0", "return %1"])).toEqual(["-%0 = a"]);
  });

  test("shows operands that changed, even where the text did not", () => {
    expect(changed(["%0 = a", "%1 = b", "c %0, %1"], ["%0 = a", "%1 = b", "c %1, %0"])).toHaveLength(2);
    expect(changed(["%0 = a", "return %0"], ["%0 = b", "%1 = a", "return %0"])).toContain("+return %0");
  });

  test("of many changes has no more than those", () => {
    const line = (i) => `op${i % 7} ${i % 100 === 0 ? i : ""}`;
    const before = Array.from({ length: 5000 }, (_, i) => line(i));
    const after = before.filter((_, i) => i % 5 !== 1);
    expect(changed(before, after)).toHaveLength(1000);
  });
});

describe("a reproducer", () => {
  const plugin = `export default ({ definePass, fail }) => ({ passes: [
    definePass({ name: "crash", summary: "", run: (root) => root.no.such }),
    definePass({ name: "refuse", summary: "", run: (root) => fail(root.location, "refused") }),
    definePass({ name: "spoil", summary: "", run: (root) => root.descendants().at(-1).erase() }),
  ] });`;

  test.for([
    ["crash", [], "in the plugin"],
    ["refuse", ["--mlir-print-ir-after-failure"], "IR Dump After Refuse Failed (refuse)"],
    ["spoil", ["--verify-each=false"], "error:"],
  ])("of --%s holds the IR that it got, and fails again", ([pass, flags, message]) => {
    const [cwd, cache] = [tempFolder({ "my plugin.mjs": plugin }), tempFolder()];
    const args = ["--load-pass-plugin=my plugin.mjs", "--cse", `--${pass}`, "--symbol-dce", ...flags];
    const { status, stderr } = run("mg-opt", args, { stdin, cwd, env: { MGC_CACHE: cache } });
    expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
    expect(readdirSync(cwd)).toEqual(["my plugin.mjs"]);
    const [, command, file] = /that it got: (mg-opt .* (\S+))\n$/.exec(stderr);
    const text = readFileSync(file, "utf8");
    expect(text).toContain(`pipeline: "builtin.module(${pass})"`);
    expect(text.match(/muli/g)).toHaveLength(1);
    expect(shell(command)).toMatchObject({ status: 1, stderr: expect.stringContaining("error:") });
  });

  test("goes where it is asked to, only on failure, and MLIR runs it", () => {
    const cwd = tempFolder();
    const args = ["--cse", "--convert-scf-to-cf", "--mlir-pass-pipeline-crash-reproducer=r.mlir"];
    output("mg-opt", args, { stdin, cwd });
    expect(existsSync(join(cwd, "r.mlir"))).toBe(false);
    const unknown =
      'func.func @f() { "scf.forall"() <{staticLowerBound = array<i64: 0>, staticUpperBound = array<i64: 2>, staticStep = array<i64: 1>, operandSegmentSizes = array<i32: 0, 0, 0, 0>}> ({ ^b(%i: index): "scf.forall.in_parallel"() ({ ^c: }) : () -> () }) : () -> () return }';
    expect(run("mg-opt", [...args, "--allow-unregistered-dialect"], { stdin: unknown, cwd }).status).toBe(1);
    expect(output("mlir-opt-19", ["--run-reproducer", "r.mlir"], { cwd })).toContain("cf.cond_br");
  });

  test("can name every pass with its options", () => {
    const passes = passesByName();
    const steps = [...[...passes.values()].map((pass) => step(pass)), ...LEVELS.O0.steps("x86-64-v3")];
    const read = parsePipeline(describePipeline(steps), passes);
    expect(read.map(({ options }) => options)).toEqual(steps.map(({ options }) => options));
  });
});
