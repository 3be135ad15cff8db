// `mgc flags --lower` is one list for every stage 3. It must leave nothing unlowered of what stage 2 emits.
import { expect, test } from "vitest";
import { output, testAll } from "./support/tools.ts";

const LOOPS = `
memref.global "private" constant @table : memref<2xi64> = dense<[0, 1]>
func.func @f(%a: memref<?x8xf64>, %n: index, %x: f64) -> f64 {
  %c0 = arith.constant 0 : index
  %bytes = memref.alloc(%n) {alignment = 64} : memref<?xi8>
  %view = memref.view %bytes[%c0][%n] : memref<?xi8> to memref<?xf64>
  %flat = memref.reinterpret_cast %a to offset: [0], sizes: [%n], strides: [1] : memref<?x8xf64> to memref<?xf64>
  %cell = memref.alloca() : memref<f64>
  %table = memref.get_global @table : memref<2xi64>
  %splat = vector.broadcast %x : f64 to vector<8xf64>
  affine.for %i = 0 to %n step 8 {
    %left = affine.min affine_map<(i)[n] -> (8, n - i)>(%i)[%n]
    %mask = vector.create_mask %left : vector<8xi1>
    memref.prefetch %flat[%i], read, locality<3>, data : memref<?xf64>
    %row = vector.maskedload %flat[%i], %mask, %splat : memref<?xf64>, vector<8xi1>, vector<8xf64> into vector<8xf64>
    %fused = vector.fma %row, %row, %splat : vector<8xf64>
    %root = math.sqrt %fused : vector<8xf64>
    vector.maskedstore %view[%i], %mask, %root : memref<?xf64>, vector<8xi1>, vector<8xf64>
    %sum = vector.reduction <add>, %root : vector<8xf64> into f64
    affine.store %sum, %cell[] : memref<f64>
  }
  %entry = memref.load %table[%c0] : memref<2xi64>
  %case = arith.index_cast %entry : i64 to index
  %result = scf.index_switch %case -> f64
  case 0 {
    %exp = math.exp %x : f64
    scf.yield %exp : f64
  }
  default {
    %erf = math.erf %x : f64
    scf.yield %erf : f64
  }
  memref.dealloc %bytes : memref<?xi8>
  return %result : f64
}`;

test.for(["mg-opt", "mlir-opt-19", ...(testAll ? ["mlir-opt-21"] : [])])("%s lowers everything", (tool) => {
  const flags = output("mgc", ["flags", "--lower"]).trim().split(" ");
  const lowered = output(tool, [...flags, "--mlir-print-op-generic"], { stdin: LOOPS });
  expect(new Set(lowered.match(/(?<=")[a-z]+\.[\w.]+(?="\()/g).map((op) => op.replace(/^llvm\..*/, "llvm")))).toEqual(
    new Set(["builtin.module", "llvm"]),
  );
  expect(lowered).toContain("_mlir_memref_to_llvm_alloc");
});
