// RUN: mg-opt %s --convert-func-to-llvm --reconcile-unrealized-casts | mg-translate -o %t.ll
// RUN: clang-18 -w -O1 -S -emit-llvm %t.ll -o - | FileCheck %s

// An f32 holds only the even numbers from 2^24 on, so 2^24 + 1 is a tie. Then come a number that is too large, one
// that is too small, and one that is exact. clang folds each function to the bits of its answer.

// CHECK-LABEL: @downward(
// CHECK: ret <5 x i32> <i32 1266679808, i32 -880803839, i32 2139095039, i32 -2147483647, i32 1065353216>
func.func @downward() -> vector<5xi32> {
  %0 = arith.constant dense<[16777217.0, -16777217.0, 1.0e300, -1.0e-300, 1.0]> : vector<5xf64>
  %1 = arith.truncf %0 downward : vector<5xf64> to vector<5xf32>
  %2 = arith.bitcast %1 : vector<5xf32> to vector<5xi32>
  return %2 : vector<5xi32>
}

// CHECK-LABEL: @upward(
// CHECK: ret <5 x i32> <i32 1266679809, i32 -880803840, i32 2139095040, i32 -2147483648, i32 1065353216>
func.func @upward() -> vector<5xi32> {
  %0 = arith.constant dense<[16777217.0, -16777217.0, 1.0e300, -1.0e-300, 1.0]> : vector<5xf64>
  %1 = arith.truncf %0 upward : vector<5xf64> to vector<5xf32>
  %2 = arith.bitcast %1 : vector<5xf32> to vector<5xi32>
  return %2 : vector<5xi32>
}

// CHECK-LABEL: @toward_zero(
// CHECK: ret <5 x i32> <i32 1266679808, i32 -880803840, i32 2139095039, i32 -2147483648, i32 1065353216>
func.func @toward_zero() -> vector<5xi32> {
  %0 = arith.constant dense<[16777217.0, -16777217.0, 1.0e300, -1.0e-300, 1.0]> : vector<5xf64>
  %1 = arith.truncf %0 toward_zero : vector<5xf64> to vector<5xf32>
  %2 = arith.bitcast %1 : vector<5xf32> to vector<5xi32>
  return %2 : vector<5xi32>
}

// CHECK-LABEL: @to_nearest_away(
// CHECK: ret <5 x i32> <i32 1266679809, i32 -880803839, i32 2139095040, i32 -2147483648, i32 1065353216>
func.func @to_nearest_away() -> vector<5xi32> {
  %0 = arith.constant dense<[16777217.0, -16777217.0, 1.0e300, -1.0e-300, 1.0]> : vector<5xf64>
  %1 = arith.truncf %0 to_nearest_away : vector<5xf64> to vector<5xf32>
  %2 = arith.bitcast %1 : vector<5xf32> to vector<5xi32>
  return %2 : vector<5xi32>
}
