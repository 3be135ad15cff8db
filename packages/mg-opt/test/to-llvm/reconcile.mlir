// RUN: mg-opt %s --reconcile-unrealized-casts | FileCheck %s

// CHECK-LABEL: @round_trips
// CHECK-NEXT: %[[KEPT:.*]] = builtin.unrealized_conversion_cast %arg0 : i64 to i32
// CHECK-NEXT: return %arg0, %[[KEPT]], %arg1
func.func @round_trips(%a: i64, %b: f32) -> (i64, i32, f32) {
  %0 = builtin.unrealized_conversion_cast %a : i64 to i32
  %1 = builtin.unrealized_conversion_cast %0 : i32 to i8
  %2 = builtin.unrealized_conversion_cast %1 : i8 to i64
  %3 = builtin.unrealized_conversion_cast %a, %b : i64, f32 to index
  %4:2 = builtin.unrealized_conversion_cast %3 : index to i64, f32
  return %2, %0, %4#1 : i64, i32, f32
}

// A cycle, which only a module's body can hold, must not hang the pass.
// CHECK-COUNT-2: unrealized_conversion_cast
%0 = builtin.unrealized_conversion_cast %1 : i1 to i2
%1 = builtin.unrealized_conversion_cast %0 : i2 to i1
%2 = builtin.unrealized_conversion_cast %1 : i1 to i3
