// What MLIR 21 prints is read as the IR that MLIR 19 would have had.
import { expect, test } from "vitest";
import { output, testAll } from "../../../e2e/support/tools.ts";
import { printOp } from "../src/index.ts";
import { read, samples } from "./support.ts";

const PARAMETERS = "%i: i32, %p: !llvm.ptr, %x: f64, %c: i1, %v: vector<2xi32>";
const inFunction = (body) =>
  `llvm.func @g(i32) -> i32\nllvm.func @f(${PARAMETERS}) {\n${body}\n^next:\nllvm.return\n}`.replace(
    "\n^next:",
    body.includes("^next") ? "\n^next:" : "",
  );

const GEP = "%p[1] : (!llvm.ptr) -> !llvm.ptr, i8";
const genericGep = (flags) => `"llvm.getelementptr"(%p)
  <{elem_type = i8, noWrapFlags = ${flags} : i32, rawConstantIndices = array<i32: 1>}> : (!llvm.ptr) -> !llvm.ptr`;

const NEWER_AND_OLDER = [
  [`llvm.getelementptr inbounds|nuw ${GEP}`, `llvm.getelementptr inbounds ${GEP}`],
  [`llvm.getelementptr nusw|nuw ${GEP}`, `llvm.getelementptr ${GEP}`],
  [genericGep(7), `llvm.getelementptr inbounds ${GEP}`],
  [genericGep(6), `llvm.getelementptr ${GEP}`],
  ['"llvm.add"(%i, %i) <{overflowFlags = 2 : i32}> : (i32, i32) -> i32', "llvm.add %i, %i overflow<nuw> : i32"],
  ['"llvm.udiv"(%i, %i) <{isExact}> : (i32, i32) -> i32', "llvm.udiv %i, %i : i32"],
  ["llvm.ashr exact %i, %i : i32", "llvm.ashr %i, %i : i32"],
  ["llvm.or disjoint %i, %i : i32", "llvm.or %i, %i : i32"],
  ["llvm.zext nneg %i : i32 to i64", "llvm.zext %i : i32 to i64"],
  ["llvm.trunc %i overflow<nsw, nuw> : i32 to i8", "llvm.trunc %i : i32 to i8"],
  ["arith.trunci %i overflow<nsw> : i32 to i8", "arith.trunci %i : i32 to i8"],
  ["llvm.call @g(%i) : (i32 {llvm.noundef}) -> (i32 {llvm.noundef})", "llvm.call @g(%i) : (i32) -> i32"],
  ["llvm.mlir.zero : vector<4x!llvm.ptr>", "llvm.mlir.zero : !llvm.vec<4 x ptr>"],
  [
    "vector.shuffle %v, %v [3, -1] : vector<2xi32>, vector<2xi32>",
    "vector.shuffle %v, %v [3, 0] : vector<2xi32>, vector<2xi32>",
  ],
  ["vector.insert %i, %v [-1] : i32 into vector<2xi32>", "vector.insert %i, %v [0] : i32 into vector<2xi32>"],
  [
    '"vector.extract"(%v) <{static_position = array<i64: -1>}> : (vector<2xi32>) -> i32',
    "vector.extract %v[0] : i32 from vector<2xi32>",
  ],
  ["cf.cond_br %c weights([1, 2]), ^next, ^next", "cf.cond_br %c, ^next, ^next"],
];

const generically = (text) => printOp(read(text), { generic: true });

test.for(NEWER_AND_OLDER)("%s", ([newer, older]) => {
  expect(generically(inFunction(newer))).toBe(generically(inFunction(older)));
});

test.for(["tan(%x) : (f64)", "tanh(%x) : (f64)", "atan2(%x, %x) : (f64, f64)"])("llvm.intr.%s", (call) => {
  const [name] = call.split("(");
  expect(generically(inFunction(`llvm.intr.${call} -> f64`))).toContain(`"llvm.intr.${name}"(`);
});

if (testAll) {
  const forMlir21 = (text) =>
    text.replace(/!llvm\.vec<(\d+) x ptr>/g, "vector<$1x!llvm.ptr>").replace(/\bmemory = /g, "memory_effects = ");
  const ONLY_OLDER = ["mg", "gpu", "llvm-hints"];

  test.for(samples.filter(({ name }) => !ONLY_OLDER.includes(name)))("$name, as MLIR 21 prints it", (sample) => {
    // MLIR 21 refuses this spelling of a register's range, and the reader drops the new one.
    const text = sample.text.replace(/ \{range = array<[^>]*>\}/g, "");
    for (const flags of [[], ["--mlir-print-op-generic"]]) {
      expect(printOp(read(output("mlir-opt-21", flags, { stdin: forMlir21(text) })))).toBe(printOp(read(text)));
    }
  });
}
