import { parseModule, verify } from "@mountain-goat/ir-core";
import { standardRegistry } from "@mountain-goat/ir-core/dialects";
import { expect, test } from "vitest";
import { run } from "../../../e2e/support/tools.ts";
import { translateToLLVMIR } from "../src/index.ts";

function translate(text) {
  const module = parseModule(text, { registry: standardRegistry(), file: "in.mlir" });
  verify(module);
  return translateToLLVMIR(module);
}

const inFunction = (body) =>
  `llvm.func @f(%i: i64, %x: f64, %p: !llvm.ptr, %s: !llvm.struct<(i64)>, %v: vector<2xf64>) {\n${body}\nllvm.return\n}`;

test.for([
  ["%0 = arith.addf %x, %x : f64", "arith.addf", "--convert-arith-to-llvm"],
  ["%0 = math.tanh %x : f64", "math.tanh", "--convert-math-to-libm"],
  ["%0 = math.exp %x : f64", "math.exp", "--convert-math-to-llvm"],
  [
    "%0 = builtin.unrealized_conversion_cast %i : i64 to index",
    "unrealized_conversion_cast",
    "--reconcile-unrealized-casts",
  ],
  [
    "%0 = builtin.unrealized_conversion_cast %i : i64 to index %1 = memref.alloc(%0) : memref<?xf64>",
    "memref.alloc",
    "--finalize-memref-to-llvm",
  ],
])("%s is named with the pass that lowers it", ([body, op, flag]) => {
  expect(() => translate(inFunction(body))).toThrow(new RegExp(`^in.mlir:2:\\d+: error: .*${op}'.*\\n.*${flag}`));
});

test.for([
  ["%0 = llvm.add %x, %x : f64", "must be a signless integer"],
  ["%0 = llvm.zext %i : i64 to i64", "wider"],
  ["%0 = llvm.bitcast %p : !llvm.ptr to i64", "only cast pointers"],
  ["%0 = llvm.extractvalue %s[1] : !llvm.struct<(i64)>", "position that does not fit"],
  ["%0 = llvm.shufflevector %v, %v [4] : vector<2xf64>", "mask that does not fit"],
  ["%0 = llvm.getelementptr %p[0, %i] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.struct<(i64)>", "to be constant"],
  ["%0 = llvm.load %p : !llvm.ptr<f64> -> f64", "no element type"],
  ["%0 = llvm.mlir.constant(1.0 : f32) : f64", "cannot have type 'f64'"],
  ["%0 = llvm.mlir.addressof @absent : !llvm.ptr", "must reference a global"],
  ["llvm.call @f(%i) : (i64) -> ()", "expects its operands"],
  ["llvm.switch %i : i64, ^a [1.5: ^a] ^a:", "expected an integer"],
])("%s is refused", ([body, message]) => {
  expect(() => translate(inFunction(body))).toThrow(new RegExp(`^in.mlir:2:\\d+: error: .*${message}`));
});

test.for([
  ['llvm.func @f() attributes {passthrough = [["noinline", "1"]]}', "takes none"],
  ["llvm.mlir.global @g(dense<1> : tensor<3xi32>) : !llvm.array<2 x i32>", "cannot have type"],
  ["llvm.mlir.global @g(dense_resource<lost> : tensor<2xi8>) : !llvm.array<2 x i8>", "the file does not have"],
  ["llvm.mlir.global @g(sparse<[[0]], [1]> : tensor<9000000000xi8>) : !llvm.array<9000000000 x i8>", "128 MiB"],
  ["%0 = llvm.mlir.undef : i32", "outside a function"],
])("%s cannot be translated", ([text, message]) => {
  expect(() => translate(text)).toThrow(new RegExp(`^in.mlir:1:\\d+: error: .*${message}`));
});

test("the executable exits with 1 and writes nothing", () => {
  const { status, stdout, stderr } = run("mg-translate", [], { stdin: "func.func private @f()" });
  expect({ status, stdout }).toEqual({ status: 1, stdout: "" });
  expect(stderr).toContain("--convert-func-to-llvm");
});
