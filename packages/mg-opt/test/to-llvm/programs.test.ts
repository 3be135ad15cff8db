// Each program must print the same through our stages 3 and 4 as through MLIR's own.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { output, root, tempFolder, testAll } from "../../../../e2e/support/tools.ts";
import { LOWERING_FLAGS } from "../../../mgc/src/stages.ts";

const folder = join(import.meta.dirname, "programs");
const flags = (text) => text.split(/\s+/).map((name) => `--${name}`);

const EARLY = flags(
  "convert-vector-to-scf expand-strided-metadata lower-affine convert-scf-to-cf convert-math-to-llvm convert-math-to-libm",
);
const LATE = flags(
  "convert-vector-to-llvm finalize-memref-to-llvm convert-arith-to-llvm convert-func-to-llvm convert-cf-to-llvm",
);
const USUAL = [...EARLY, "--convert-index-to-llvm", ...LATE, "--reconcile-unrealized-casts"];
// Lowering vectors makes memref and arith ops.
const AFTER_VECTORS = flags("convert-to-llvm reconcile-unrealized-casts");
const REVERSED = [...EARLY, ...LATE.toReversed(), ...AFTER_VECTORS];

const work = tempFolder();
const [host, printers] = [join(work, "host.o"), join(work, "printers.o")];
output("clang-18", ["-c", join(root, "packages/runtime/runner/scalars.c"), "-o", printers]);
output("clang-18", ["-c", join(folder, "host.c"), "-o", host]);

function run(lowered, translator) {
  const program = join(work, "program");
  const stdin = output(translator, ["--mlir-to-llvmir"], { stdin: lowered });
  output("clang-18", ["-w", "-x", "ir", "-", "-x", "none", host, printers, "-lm", "-o", program], { stdin });
  return output(program);
}

describe.each(readdirSync(folder).filter((name) => name.endsWith(".mlir")))("%s", (name) => {
  const stdin = readFileSync(join(folder, name), "utf8");
  const ours = (passes) => output("mg-opt", passes, { stdin });
  // MLIR 19 rounds a division up or down only in this pass.
  const expansion = stdin.includes("arith.ceildiv") ? ["--arith-expand"] : [];
  const theirs = output("mlir-opt-19", [...expansion, ...USUAL], { stdin });
  const expected = run(theirs, "mlir-translate-19");

  test("prints something", () => expect(expected.split("\n").length).toBeGreaterThan(8));
  test("our two stages", () => expect(run(ours(USUAL), "mg-translate")).toBe(expected));
  test("our passes in another order, then mlir-translate", () =>
    expect(run(ours(REVERSED), "mlir-translate-19")).toBe(expected));
  test("mlir-opt, then our translator", () => expect(run(theirs, "mg-translate")).toBe(expected));
  if (testAll) {
    test("MLIR 21, then our translator", () => {
      const passes = LOWERING_FLAGS.map((flag) => flag.replace("=use-generic-functions", ""));
      expect(run(output("mlir-opt-21", passes, { stdin }), "mg-translate")).toBe(expected);
    });
    test("our passes, a process each", () => {
      const lowered = USUAL.reduce((text, pass) => output("mg-opt", [pass], { stdin: text }), stdin);
      expect(run(lowered, "mg-translate")).toBe(expected);
    });
  }
});

test("a loop is lowered to the same text as MLIR's, and runs when C calls it", () => {
  const stdin = `
    func.func @squares_below(%n: index) -> index {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %sum = scf.for %i = %c0 to %n step %c1 iter_args(%partial = %c0) -> (index) {
        %square = arith.muli %i, %i : index
        %next = arith.addi %partial, %square : index
        scf.yield %next : index
      }
      return %sum : index
    }`;
  const passes = flags(
    "convert-scf-to-cf convert-arith-to-llvm convert-func-to-llvm convert-cf-to-llvm reconcile-unrealized-casts",
  );
  const lowered = output("mg-opt", passes, { stdin });
  expect(lowered).toBe(output("mlir-opt-19", passes, { stdin }));
  const cwd = tempFolder({
    "loop.ll": output("mg-translate", [], { stdin: lowered }),
    "main.c": '#include <stdio.h>\nlong squares_below(long);\nint main(void) { printf("%ld", squares_below(11)); }',
  });
  output("clang-18", ["-w", "loop.ll", "main.c", "-o", "loop"], { cwd });
  expect(output(join(cwd, "loop"))).toBe("385");
});
