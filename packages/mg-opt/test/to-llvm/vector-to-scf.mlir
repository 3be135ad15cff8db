// RUN: mg-opt %s --convert-vector-to-scf | FileCheck %s
// RUN: mg-opt %s --convert-vector-to-scf=lower-tensors | FileCheck %s --check-prefix=TENSORS
// RUN: mg-opt %s --convert-vector-to-scf=target-rank=2 | FileCheck %s --check-prefix=PLANES

// CHECK-LABEL: @in_bounds
// CHECK-NOT: scf.
// CHECK-COUNT-2: vector.transfer_read {{.*}} {in_bounds = [true]} : memref<?x?xf32>, vector<4xf32>
// PLANES-LABEL: @in_bounds
// PLANES-NEXT: vector.transfer_read {{.*}} vector<2x4xf32>
func.func @in_bounds(%m: memref<?x?xf32>, %i: index, %pad: f32) -> vector<2x4xf32> {
  %0 = vector.transfer_read %m[%i, %i], %pad {in_bounds = [true, true]} : memref<?x?xf32>, vector<2x4xf32>
  return %0 : vector<2x4xf32>
}

// CHECK-LABEL: @tensor
// CHECK-NEXT: vector.transfer_write {{.*}} vector<2x4xf32>
// TENSORS-LABEL: @tensor
// TENSORS: tensor.dim
// TENSORS: %[[FIRST:.*]] = scf.if
// TENSORS: %[[SECOND:.*]] = scf.if
// TENSORS: vector.transfer_write %{{.*}}, %[[FIRST]][{{.*}} : vector<4xf32>, tensor<?x?xf32>
// TENSORS: return %[[SECOND]]
func.func @tensor(%t: tensor<?x?xf32>, %i: index, %v: vector<2x4xf32>) -> tensor<?x?xf32> {
  %0 = vector.transfer_write %v, %t[%i, %i] : vector<2x4xf32>, tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}
