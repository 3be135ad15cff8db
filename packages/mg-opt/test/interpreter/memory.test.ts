import { describe, expect, test } from "vitest";
import { run, TO_LLVM } from "./run.ts";

/** The lines given start at line 3. */
const program = (
  ...lines
) => `func.func @main() { %x = arith.constant 1.0 : f64 %c0 = arith.constant 0 : index %c3 = arith.constant 3 : index %c4 = arith.constant 4 : index
%m = memref.alloc() : memref<4xf64>
${lines.join("\n")}
return }`;

const FREE = "memref.dealloc %m : memref<4xf64>";
const store = (index) => `memref.store %x, %m[${index}] : memref<4xf64>`;
const load = (index) => `%y = memref.load %m[${index}] : memref<4xf64>`;
const LOAD_ALL = "%v = vector.load %m[%c0] : memref<4xf64>, vector<4xf64>";
const ALLOCATED = String.raw`p.mlir:2:\d+: note: the block of 32 bytes was allocated here`;

describe.for([
  { stage: "memref", passes: [] },
  { stage: "memref and llvm", passes: ["finalize-memref-to-llvm"] },
  { stage: "llvm", passes: TO_LLVM },
])("in $stage", ({ passes }) => {
  test.for([
    ["a store past the end", [store("%c4"), FREE], 3, "out-of-bounds access"],
    ["a load past the end", [load("%c4"), FREE], 3, "out-of-bounds access"],
    ["a vector that runs past the end", [LOAD_ALL.replace("%c0", "%c3"), FREE], 3, "out-of-bounds access"],
    ["a read of unset memory", [store("%c0"), load("%c3"), FREE], 4, "read of unset memory"],
    ["a use after free", [store("%c0"), FREE, load("%c0")], 5, "use after free"],
    ["a double free", [FREE, FREE], 4, "double free"],
  ])("%s is reported, with its block", ([, lines, line, message]) => {
    expect(() => run(program(...lines), { passes })).toThrow(
      new RegExp(`^p.mlir:${line}:\\d+: error: ${message}.*\n${ALLOCATED}`),
    );
  });

  test("a leak is reported where it was allocated", () => {
    expect(() => run(program(), { passes })).toThrow(/^p.mlir:2:\d+: error: memory leak: 32 bytes/);
  });

  test("unset lanes may be loaded and computed with, but not used", () => {
    const lane = (i) =>
      program(
        store("%c0"),
        LOAD_ALL,
        "%w = arith.addf %v, %v : vector<4xf64>",
        `%e = vector.extract %w[${i}] : f64 from vector<4xf64>`,
        "vector.print %e : f64",
        FREE,
      );
    expect(run(lane(0), { passes }).stdout).toBe("2\n");
    expect(() => run(lane(1), { passes })).toThrow(/^p.mlir:6:.*unset memory\np.mlir:4:.*read here/);
  });

  test("a copy of unset memory is unset", () => {
    const copy = [
      "%n = memref.alloca() : memref<4xf64>",
      store("%c0"),
      "memref.copy %n, %m : memref<4xf64> to memref<4xf64>",
    ];
    expect(() => run(program(...copy, load("%c0"), FREE), { passes })).toThrow(/^p.mlir:6:.*read of unset memory/);
  });

  test("a prefetch and the lanes that a mask leaves out may lie outside", () => {
    const lines = [
      "memref.prefetch %m[%c4], read, locality<3>, data : memref<4xf64>",
      "%k = vector.constant_mask [1] : vector<4xi1>",
      "%s = vector.broadcast %x : f64 to vector<4xf64>",
      "vector.maskedstore %m[%c3], %k, %s : memref<4xf64>, vector<4xi1>, vector<4xf64>",
    ];
    expect(run(program(...lines, load("%c3"), "vector.print %y : f64", FREE), { passes }).stdout).toBe("1\n");
    expect(() => run(program(...lines, FREE).replace("[1]", "[2]"), { passes })).toThrow(/^p.mlir:6:.*out-of-bounds/);
  });

  test("stack memory ends with its function", () => {
    const text = `func.func @f() -> memref<f64> { %m = memref.alloca() : memref<f64> return %m : memref<f64> }
      func.func @main() { %m = call @f() : () -> memref<f64> %x = memref.load %m[] : memref<f64> return }`;
    expect(() => run(text, { passes })).toThrow(/^p.mlir:2:.*stack memory after its end/);
  });
});

test("a null pointer is reported, with the calls that led there", () => {
  const text = `llvm.func @f() { %p = llvm.mlir.zero : !llvm.ptr %x = llvm.load %p : !llvm.ptr -> f64 llvm.return }
    llvm.func @main() { llvm.call @f() : () -> () llvm.return }`;
  expect(() => run(text)).toThrow(/^p.mlir:1:.*read through a null pointer\np.mlir:2:.*called from here/);
});

test("a block past the limit ends the program as when memory runs out", () => {
  const text = "func.func @main() { %m = memref.alloc() : memref<1000000000000xf64> return }";
  expect(run(text)).toMatchObject({ status: 1, stderr: expect.stringContaining("out of memory") });
});
