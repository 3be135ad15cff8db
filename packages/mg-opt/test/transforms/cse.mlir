// RUN: mg-opt --allow-unregistered-dialect --cse %s > %t
// RUN: FileCheck %s < %t
// RUN: mlir-opt-19 --allow-unregistered-dialect --cse %s | diff - %t

// CHECK-LABEL: @scopes
// CHECK-COUNT-1: arith.addi
// CHECK-NOT: arith.addi
// CHECK-COUNT-3: arith.muli
func.func @scopes(%x: i32, %y: i32, %c: i1) -> (i32, i32) {
  %0 = arith.addi %x, %y : i32
  %1 = scf.if %c -> i32 {
    %again = arith.addi %x, %y : i32
    %product = arith.muli %again, %y : i32
    scf.yield %product : i32
  } else {
    %product = arith.muli %0, %y : i32
    scf.yield %product : i32
  }
  %2 = arith.muli %0, %y : i32
  return %1, %2 : i32, i32
}

// CHECK-LABEL: @blocks
// CHECK-COUNT-2: arith.subi
// CHECK-NOT: arith.subi
func.func @blocks(%x: i32, %y: i32, %c: i1) -> i32 {
  cf.cond_br %c, ^left, ^right
^below_left:
  %0 = arith.subi %x, %y : i32
  return %0 : i32
^right:
  %1 = arith.subi %x, %y : i32
  return %1 : i32
^left:
  %2 = arith.subi %x, %y : i32
  "other.use"(%2) : (i32) -> ()
  cf.br ^below_left
}

// CHECK-LABEL: @reads
// CHECK: return %0, %0, %1, %2, %3
func.func @reads(%m: memref<f32>, %n: index) -> (f32, f32, f32, f32, f32) {
  %0 = memref.load %m[] : memref<f32>
  %1 = memref.load %m[] : memref<f32>
  memref.store %0, %m[] : memref<f32>
  %2 = memref.load %m[] : memref<f32>
  scf.for %i = %n to %n step %n {
    %inside = memref.load %m[] : memref<f32>
    memref.store %inside, %m[] : memref<f32>
  }
  %3 = memref.load %m[] : memref<f32>
  "other.op"() : () -> ()
  %4 = memref.load %m[] : memref<f32>
  return %0, %1, %2, %3, %4 : f32, f32, f32, f32, f32
}

// CHECK-LABEL: @different
// CHECK: return %cst, %cst_0, %alloc, %alloc_1, %0, %1
func.func @different(%x: f32) -> (f32, f32, memref<f32>, memref<f32>, f32, f32) {
  %0 = arith.constant 0.0 : f32
  %1 = arith.constant -0.0 : f32
  %2 = memref.alloc() : memref<f32>
  %3 = memref.alloc() : memref<f32>
  %4 = arith.addf %x, %x : f32
  %5 = arith.addf %x, %x fastmath<fast> : f32
  return %0, %1, %2, %3, %4, %5 : f32, f32, memref<f32>, memref<f32>, f32, f32
}

// CHECK-LABEL: @loops
// CHECK: return %0, %0, %1
func.func @loops(%n: index) -> (index, index, index) {
  %0 = scf.for %i = %n to %n step %n iter_args(%a = %n) -> index {
    %next = arith.subi %a, %i : index
    scf.yield %next : index
  }
  %1 = scf.for %i = %n to %n step %n iter_args(%a = %n) -> index {
    %next = arith.subi %a, %i : index
    scf.yield %next : index
  }
  %2 = scf.for %i = %n to %n step %n iter_args(%a = %n) -> index {
    %next = arith.subi %i, %a : index
    scf.yield %next : index
  }
  return %0, %1, %2 : index, index, index
}

// CHECK-LABEL: @swapped
// CHECK: return %0, %0
func.func @swapped(%x: i32, %y: i32) -> (i32, i32) {
  %0 = arith.addi %x, %y : i32
  %1 = arith.addi %y, %x : i32
  return %0, %1 : i32, i32
}
