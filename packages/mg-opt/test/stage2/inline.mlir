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
