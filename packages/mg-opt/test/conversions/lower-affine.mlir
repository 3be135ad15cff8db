// RUN: mg-opt --lower-affine %s > %t
// RUN: FileCheck %s < %t
// RUN: mlir-opt-19 --lower-affine %s | diff - %t

// CHECK-LABEL: @loops
// CHECK: scf.for %arg2 = %c0 to %arg1 step %c4
// CHECK: arith.minsi
// CHECK: scf.for %arg3 = %arg2 to {{.*}} iter_args
// CHECK: memref.load %arg0[%arg2, %{{.*}}]
// CHECK: vector.store
func.func @loops(%m: memref<?x?xf32>, %n: index) {
  %zero = arith.constant 0.0 : f32
  affine.for %i = 0 to %n step 4 {
    %sum = affine.for %j = affine_map<(d0) -> (d0)>(%i) to min affine_map<(d0)[s0] -> (d0 + 4, s0)>(%i)[%n]
        iter_args(%a = %zero) -> f32 {
      %x = affine.load %m[%i, %j * 2 - 1] : memref<?x?xf32>
      %next = arith.addf %a, %x : f32
      affine.yield %next : f32
    }
    affine.store %sum, %m[0, %i] : memref<?x?xf32>
    %v = affine.vector_load %m[%i, 0] : memref<?x?xf32>, vector<4xf32>
    affine.vector_store %v, %m[1, %i] : memref<?x?xf32>, vector<4xf32>
  }
  return
}

// CHECK-LABEL: @divisions
// CHECK: arith.divsi
// CHECK: arith.remsi
// CHECK: arith.maxsi
func.func @divisions(%n: index) -> (index, index, index) {
  %c7 = arith.constant 7 : index
  %0 = affine.apply affine_map<()[s0] -> (s0 floordiv 3)>()[%n]
  %1 = affine.max affine_map<()[s0] -> (s0 mod 3, s0 ceildiv 3)>()[%n]
  %2 = affine.apply affine_map<()[s0] -> (s0 ceildiv 3)>()[%c7]
  return %0, %1, %2 : index, index, index
}

// CHECK-LABEL: @branch
// CHECK: arith.andi
// CHECK: scf.if
func.func @branch(%n: index, %x: f32, %y: f32) -> f32 {
  %0 = affine.if affine_set<()[s0] : (s0 - 2 >= 0, s0 mod 2 == 0)>()[%n] -> f32 {
    affine.yield %x : f32
  } else {
    affine.yield %y : f32
  }
  return %0 : f32
}

// CHECK-LABEL: @parallel
// CHECK: scf.parallel {{.*}} init (%cst, %c-1_i32)
// CHECK: arith.mulf
// CHECK: arith.andi
func.func @parallel(%n: index, %x: f32, %k: i32) -> (f32, i32) {
  %0:2 = affine.parallel (%i, %j) = (0, 1) to (min(symbol(%n), 8), 9) step (1, 2) reduce ("mulf", "andi") -> (f32, i32) {
    affine.yield %x, %k : f32, i32
  }
  return %0#0, %0#1 : f32, i32
}
