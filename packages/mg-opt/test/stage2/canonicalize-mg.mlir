// RUN: mg-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @views_cancel
// CHECK-NEXT: return %arg0, %arg0, %arg0
func.func @views_cancel(%a: tensor<2x3xf64>) -> (tensor<2x3xf64>, tensor<2x3xf64>, tensor<2x3xf64>) {
  %0 = mg.transpose %a : tensor<2x3xf64> to tensor<3x2xf64>
  %1 = mg.transpose %0 : tensor<3x2xf64> to tensor<2x3xf64>
  %2 = mg.reshape %a : tensor<2x3xf64> -> tensor<6xf64>
  %3 = mg.reshape %2 : tensor<6xf64> -> tensor<2x3xf64>
  %4 = mg.permute %a {permutation = array<i64: 1, 0>} : tensor<2x3xf64> -> tensor<3x2xf64>
  %5 = mg.permute %4 {permutation = array<i64: 1, 0>} : tensor<3x2xf64> -> tensor<2x3xf64>
  return %1, %3, %5 : tensor<2x3xf64>, tensor<2x3xf64>, tensor<2x3xf64>
}

// The first transpose checks that there are 2 rows.
// CHECK-LABEL: @a_check_stays
// CHECK-COUNT-2: mg.transpose
func.func @a_check_stays(%a: tensor<?x3xf64>) -> tensor<?x3xf64> {
  %0 = mg.transpose %a : tensor<?x3xf64> to tensor<3x2xf64>
  %1 = mg.transpose %0 : tensor<3x2xf64> to tensor<?x3xf64>
  return %1 : tensor<?x3xf64>
}
