// RUN: mg-opt --loop-invariant-code-motion %s > %t
// RUN: FileCheck %s < %t
// RUN: mlir-opt-19 --loop-invariant-code-motion %s | diff - %t

// CHECK-LABEL: @nest
// CHECK-NEXT: arith.mulf
// CHECK-NEXT: math.exp
// CHECK-NEXT: affine.for
// CHECK-NEXT: arith.addi
// CHECK-NEXT: scf.for
// CHECK-NEXT: memref.load
func.func @nest(%m: memref<?xf32>, %x: f32, %n: index) {
  affine.for %i = 0 to %n {
    scf.for %j = %n to %n step %n {
      %square = arith.mulf %x, %x : f32
      %power = math.exp %square : f32
      %row = arith.addi %i, %n : index
      %old = memref.load %m[%n] : memref<?xf32>
      %sum = arith.addf %old, %power : f32
      memref.store %sum, %m[%row] : memref<?xf32>
    }
  }
  return
}

// CHECK-LABEL: @may_trap
// CHECK: arith.divsi %arg0, %c2
// CHECK-NEXT: scf.for
// CHECK-NEXT: arith.divsi %arg0, %arg0
// CHECK-NEXT: memref.dim
func.func @may_trap(%n: index, %m: memref<?xf32>) {
  %c2 = arith.constant 2 : index
  scf.for %i = %c2 to %n step %c2 {
    %half = arith.divsi %n, %c2 : index
    %unsafe = arith.divsi %n, %n : index
    %size = memref.dim %m, %n : memref<?xf32>
  }
  return
}

// CHECK-LABEL: @whole_loop
// CHECK-NEXT: affine.for %arg1 = 0 to 4
// CHECK: affine.for %arg1 = 0 to 8
// CHECK-NEXT: affine.for %arg2 = 0 to 5
func.func @whole_loop(%n: index) {
  affine.for %i = 0 to 8 {
    %0 = affine.for %j = 0 to 4 iter_args(%a = %n) -> index {
      %next = arith.addi %a, %j : index
      affine.yield %next : index
    }
    %1 = affine.for %j = 0 to 5 iter_args(%a = %n) -> index {
      %next = arith.addi %a, %i : index
      affine.yield %next : index
    }
  }
  return
}
