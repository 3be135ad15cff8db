import { expect, test } from "vitest";
import { run } from "../../../e2e/support/tools.ts";
import { diagnose } from "./support.ts";

const inFunction = (body) => `memref.global @g : memref<2xf32>
func.func @f(%c: i1, %i: index, %k: i32, %x: f32, %v: vector<4xf32>, %m: memref<8x8xf32>, %t: tensor<2x?xf32>) {
  ${body}
  return
}`;

const inLoop = (body) => `scf.for %j = %i to %i step %i { ${body} }`;

const WRONG = [
  ['%0 = "arith.addi"(%k) : (i32) -> i32', "expected 2 operands, but found 1"],
  ["%0 = arith.addi %x, %x : f32", "operand #0 must be signless-integer-like"],
  ['%0 = "arith.addf"(%x, %x) : (f32, f32) -> f64', "requires the type of 'result' to be (f32)"],
  ['%0 = "arith.cmpi"(%k, %k) : (i32, i32) -> i1', "requires attribute 'predicate'"],
  ["%0 = arith.constant 1 : ui8", "must be signless"],
  ["%0 = arith.extsi %k : i32 to i8", "cast incompatible"],
  ["%0 = arith.index_cast %k : i32 to i64", "cast incompatible"],
  ["%0 = arith.fptosi %v : vector<4xf32> to vector<2xi32>", "cast incompatible"],
  ["%0 = math.fpowi %v, %k : vector<4xf32>, i32", "same shape"],
  ["%0 = arith.negf %1 : f32\n%1 = arith.negf %x : f32", "does not dominate"],
  ["cf.cond_br %c, ^a, ^b\n^a: %0 = arith.negf %x : f32\ncf.br ^b\n^b: %1 = arith.negf %0 : f32", "does not dominate"],
  ["cf.br ^a(%k : i32)\n^a(%y: f32):", "successor #0 to have types (f32)"],
  ["%0 = arith.negf %x : f32\n^next:", "block with no terminator"],
  ["%0 = scf.if %c -> f32 { scf.yield %x : f32 }", "must have an else block"],
  ["%0 = scf.for %j = %i to %i step %i iter_args(%a = %x) -> f32 { scf.yield %k : i32 }", "yields to have types (f32)"],
  ["scf.while : () -> () { scf.yield } do { scf.yield }", "terminate with 'scf.condition'"],
  ["scf.index_switch %i case 1 { scf.yield } case 1 { scf.yield } default { }", "duplicate case value: 1"],
  ["%z = arith.constant 0 : index\nscf.parallel (%j) = (%i) to (%i) step (%z) { }", "step operand must be positive"],
  ["%0 = tensor.cast %t : tensor<2x?xf32> to tensor<3x3xf32>", "cast incompatible"],
  ["%0 = tensor.empty() : tensor<?xf32>", "a size for each '?': 1, but got 0"],
  ["%0 = memref.load %m[%i] : memref<8x8xf32>", "requires 2 indices, but got 1"],
  ["%0 = memref.get_global @g : memref<3xf32>", "does not match type"],
  ["%0 = memref.get_global @f : memref<2xf32>", "does not reference a valid global"],
  ["%0 = memref.cast %m : memref<8x8xf32> to memref<8x8xf32, strided<[9, 1]>>", "cast incompatible"],
  ["%0 = memref.subview %m[1, 0] [2, 2] [1, 1] : memref<8x8xf32> to memref<2x2xf32>", "strided<[8, 1], offset: 8>"],
  [
    "%0 = memref.reinterpret_cast %m to offset: [0], sizes: [4], strides: [2] : memref<8x8xf32> to memref<4xf32>",
    "strides",
  ],
  ["%0 = memref.collapse_shape %m [[0, 1]] : memref<8x8xf32> into memref<60xf32>", "product of the sizes"],
  ["%0 = vector.extract %v[4] : f32 from vector<4xf32>", "smaller than the corresponding vector dimension"],
  ["%0 = vector.broadcast %v : vector<4xf32> to vector<4x2xf32>", "cannot broadcast"],
  ["%0 = vector.shuffle %v, %v [8] : vector<4xf32>, vector<4xf32>", "mask index #1 out of range"],
  ["%0 = vector.reduction <xor>, %v : vector<4xf32> into f32", "unsupported reduction type"],
  ["%0 = vector.load %m[%i, %i] : memref<8x8xf32>, vector<4xf64>", "cannot move"],
  ["%0 = vector.constant_mask [5] : vector<4xi1>", "within bounds"],
  ["%0 = affine.load %m[%i] : memref<8x8xf32>", "must equal memref rank"],
  [inLoop("%0 = affine.load %m[%j, 0] : memref<8x8xf32>"), "must be a valid dimension or symbol"],
  [inLoop("%n = arith.addi %i, %i : index\naffine.for %a = 0 to %n { }"), "cannot be used as a symbol"],
  [
    inLoop("%n = affine.apply affine_map<(d) -> (d + 1)>(%j)\naffine.for %a = 0 to affine_map<(d) -> (d)>(%n) { }"),
    "dimension id",
  ],
  ["affine.for %a = 0 to 4 { affine.for %b = 0 to %a { } }", "cannot be used as a symbol"],
];

const RIGHT = [
  inLoop("%n = arith.constant 4 : index\naffine.for %a = %i to %n { }"),
  inLoop("%n = tensor.dim %t, %j : tensor<2x?xf32>\naffine.for %a = 0 to %n { }"),
  inLoop("%n = affine.apply affine_map<(d) -> (d + 1)>(%i)\naffine.for %a = 0 to %n { }"),
  inLoop(
    "%z = arith.constant 0 : index\n%b = memref.alloc(%i) : memref<?xf32>\n%n = memref.dim %b, %z : memref<?xf32>\naffine.for %a = 0 to %n { }",
  ),
];

const mlirAccepts = (text) => run("mlir-opt-19", [], { stdin: text }).status === 0;

test.for(WRONG)("%j is refused, as by MLIR", ([body, message]) => {
  expect(diagnose(inFunction(body))?.message).toContain(message);
  expect(mlirAccepts(inFunction(body))).toBe(false);
});

test.for(RIGHT)("%j has a valid symbol, as for MLIR", (body) => {
  expect(diagnose(inFunction(body))).toBeUndefined();
  expect(mlirAccepts(inFunction(body))).toBe(true);
});
