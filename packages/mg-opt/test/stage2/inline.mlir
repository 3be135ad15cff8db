// RUN: mg-opt %s --inline | FileCheck %s

// CHECK-NOT: @twice
func.func private @twice(%x: i32) -> i32 {
  %0 = arith.addi %x, %x : i32
  return %0 : i32
}

// CHECK-LABEL: func.func private @recursive
// CHECK-NEXT: arith.addi
// CHECK-NEXT: call @recursive
func.func private @recursive(%x: i32) -> i32 {
  %0 = call @twice(%x) : (i32) -> i32
  %1 = call @recursive(%0) : (i32) -> i32
  return %1 : i32
}

// CHECK-LABEL: func.func @caller
// CHECK-NEXT: arith.addi %arg0, %arg0
// CHECK-NEXT: call @recursive
func.func @caller(%x: i32) -> i32 {
  %0 = call @twice(%x) : (i32) -> i32
  %1 = call @recursive(%0) : (i32) -> i32
  return %1 : i32
}

func.func private @branches(%c: i1, %x: i32, %y: i32) -> i32 {
  cf.cond_br %c, ^left, ^right
^left:
  %0 = arith.divsi %x, %y : i32
  return %0 : i32
^right:
  return %y : i32
}

// CHECK-LABEL: func.func @several_blocks
// CHECK-NEXT: cf.cond_br %arg0
// CHECK: arith.divsi %arg1, %arg2
// CHECK-NOT: call
// CHECK: arith.muli
func.func @several_blocks(%c: i1, %x: i32, %y: i32) -> i32 {
  %0 = call @branches(%c, %x, %y) : (i1, i32, i32) -> i32
  %1 = arith.muli %0, %0 : i32
  return %1 : i32
}
