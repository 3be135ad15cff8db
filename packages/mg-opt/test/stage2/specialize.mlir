// RUN: mg-opt %s --mg-check-sizes --mg-inline --mg-specialize-shapes | FileCheck %s

// CHECK-NOT: @sum
func.func private @sum(%a: tensor<?x2xf64>, %b: tensor<?x2xf64>) -> tensor<?x2xf64> {
  %0 = mg.add %a, %b : tensor<?x2xf64>, tensor<?x2xf64> -> tensor<?x2xf64>
  return %0 : tensor<?x2xf64>
}

// CHECK-LABEL: func.func @fits(
// CHECK-NOT: mg.check_equal
// CHECK: mg.add %arg0, %arg0 : tensor<3x2xf64>, tensor<3x2xf64> -> tensor<3x2xf64>
func.func @fits(%a: tensor<3x2xf64>) {
  %0 = tensor.cast %a : tensor<3x2xf64> to tensor<?x2xf64>
  %1 = call @sum(%0, %0) : (tensor<?x2xf64>, tensor<?x2xf64>) -> tensor<?x2xf64>
  mg.print %1 : tensor<?x2xf64>
  return
}

// A ? that turns out to be 1 does not stretch, and the mismatch stays an error at run time.
// CHECK-LABEL: func.func @does_not_fit(
// CHECK: mg.check_equal %c3, %c1, "mg.add: operand shapes differ at runtime in dimension 0"
// CHECK: mg.add {{.*}} -> tensor<?x2xf64>
func.func @does_not_fit(%a: tensor<3x2xf64>, %b: tensor<1x2xf64>) {
  %0 = tensor.cast %a : tensor<3x2xf64> to tensor<?x2xf64>
  %1 = tensor.cast %b : tensor<1x2xf64> to tensor<?x2xf64>
  %2 = call @sum(%0, %1) : (tensor<?x2xf64>, tensor<?x2xf64>) -> tensor<?x2xf64>
  mg.print %2 : tensor<?x2xf64>
  return
}
