// RUN: mg-opt --canonicalize %s > %t
// RUN: FileCheck %s < %t
// RUN: mlir-opt-19 --canonicalize %s | diff - %t

// CHECK-LABEL: @five
// CHECK-NEXT: %c10_i32 = arith.constant 10 : i32
// CHECK-NEXT: return %c10_i32
func.func @five() -> i32 {
  %two = arith.constant 2 : i32
  %three = arith.constant 3 : i32
  %sum = arith.addi %two, %three : i32
  %again = arith.addi %two, %three : i32
  %ten = arith.addi %sum, %again : i32
  return %ten : i32
}

// CHECK-LABEL: @identities
// CHECK: return %arg0, %arg0, %c0_i32, %c0_i32, %arg0, %arg1, %arg0, %true
func.func @identities(%x: i32, %y: i32) -> (i32, i32, i32, i32, i32, i32, i32, i1) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %0 = arith.addi %zero, %x : i32
  %1 = arith.divsi %x, %one : i32
  %2 = arith.muli %x, %zero : i32
  %3 = arith.subi %x, %x : i32
  %sum = arith.addi %x, %y : i32
  %4 = arith.subi %sum, %y : i32
  %mixed = arith.xori %x, %y : i32
  %5 = arith.xori %x, %mixed : i32
  %6 = arith.maxsi %x, %x : i32
  %7 = arith.cmpi sle, %x, %x : i32
  return %0, %1, %2, %3, %4, %5, %6, %7 : i32, i32, i32, i32, i32, i32, i32, i1
}

// CHECK-LABEL: @offsets
// CHECK: arith.addi %arg0, %c10 :
// CHECK: arith.subi %arg0, %c10 :
// CHECK: arith.subi %c4, %arg0 :
// CHECK: arith.muli %arg0, %c21 :
func.func @offsets(%x: index) -> (index, index, index, index) {
  %c3 = arith.constant 3 : index
  %c7 = arith.constant 7 : index
  %up = arith.addi %x, %c3 : index
  %0 = arith.addi %c7, %up : index
  %down = arith.subi %x, %c3 : index
  %1 = arith.subi %down, %c7 : index
  %2 = arith.subi %c7, %up : index
  %scaled = arith.muli %x, %c3 : index
  %3 = arith.muli %scaled, %c7 : index
  return %0, %1, %2, %3 : index, index, index, index
}

// -0.0 + 0.0 is 0.0, and infinity makes a NaN of the other two.
// CHECK-LABEL: @floats_that_stay
// CHECK: arith.addf
// CHECK: arith.mulf
// CHECK: arith.subf
// CHECK: arith.cmpf oeq
func.func @floats_that_stay(%x: f64) -> (f64, f64, f64, i1) {
  %zero = arith.constant 0.0 : f64
  %0 = arith.addf %x, %zero : f64
  %1 = arith.mulf %x, %zero : f64
  %2 = arith.subf %x, %x : f64
  %3 = arith.cmpf oeq, %x, %x : f64
  return %0, %1, %2, %3 : f64, f64, f64, i1
}

// CHECK-LABEL: @floats_that_go
// CHECK-NEXT: return %arg0, %arg0, %arg0
func.func @floats_that_go(%x: vector<2xf32>) -> (vector<2xf32>, vector<2xf32>, vector<2xf32>) {
  %minus_zero = arith.constant dense<-0.0> : vector<2xf32>
  %one = arith.constant dense<1.0> : vector<2xf32>
  %0 = arith.addf %minus_zero, %x : vector<2xf32>
  %1 = arith.divf %x, %one : vector<2xf32>
  %negated = arith.negf %x : vector<2xf32>
  %2 = arith.negf %negated : vector<2xf32>
  return %0, %1, %2 : vector<2xf32>, vector<2xf32>, vector<2xf32>
}

// CHECK-LABEL: @two_zeros
// CHECK-DAG: arith.constant 0.000000e+00
// CHECK-DAG: arith.constant -0.000000e+00
func.func @two_zeros() -> (f64, f64) {
  %zero = arith.constant 0.0 : f64
  %minus_zero = arith.negf %zero : f64
  return %zero, %minus_zero : f64, f64
}

// CHECK-LABEL: @conditions
// CHECK: arith.cmpi sle, %arg0, %c3_i32
// CHECK: arith.select %arg2, %arg1, %arg0
// CHECK: arith.extui %arg2 : i1 to i32
func.func @conditions(%x: i32, %y: i32, %c: i1) -> (i1, i32, i32) {
  %true = arith.constant true
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %three = arith.constant 3 : i32
  %below = arith.cmpi slt, %three, %x : i32
  %0 = arith.xori %below, %true : i1
  %not = arith.xori %c, %true : i1
  %1 = arith.select %not, %x, %y : i32
  %2 = arith.select %c, %one, %zero : i32
  return %0, %1, %2 : i1, i32, i32
}

// CHECK-LABEL: @dense
// CHECK: dense<[2, 6]> : tensor<2xi8>
func.func @dense() -> tensor<2xi8> {
  %a = arith.constant dense<[1, -125]> : tensor<2xi8>
  %b = arith.constant dense<2> : tensor<2xi8>
  %0 = arith.muli %a, %b : tensor<2xi8>
  return %0 : tensor<2xi8>
}
