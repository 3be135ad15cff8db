// RUN: mg-opt %s --convert-mg-to-affine | FileCheck %s --check-prefixes=CHECK,IJK
// RUN: mg-opt %s --convert-mg-to-affine=matmul-order=ikj | FileCheck %s --check-prefixes=CHECK,IKJ
// RUN: mg-opt %s --convert-mg-to-affine | mlir-opt-19 -o %t

// CHECK-LABEL: func.func @product(
// CHECK-SAME: -> memref<2x5xf64>
// CHECK: affine.store %cst
// CHECK: affine.for {{.*}} = 0 to 2
// IJK-NEXT: affine.for {{.*}} = 0 to 5
// IJK-NEXT: affine.for {{.*}} = 0 to 3
// IKJ-NEXT: affine.for {{.*}} = 0 to 3
// IKJ-NEXT: affine.for {{.*}} = 0 to 5
// CHECK: arith.mulf
// CHECK-NEXT: arith.addf
func.func @product(%a: tensor<2x3xf64>, %b: tensor<3x5xf64>) -> tensor<2x5xf64> {
  %0 = mg.matmul %a, %b : tensor<2x3xf64>, tensor<3x5xf64> -> tensor<2x5xf64>
  return %0 : tensor<2x5xf64>
}

// A reshape shares its operand's buffer, which lives until the last use of either.
// CHECK-LABEL: func.func @frees(
// CHECK: %[[NEGATED:.*]] = memref.alloc()
// CHECK: memref.reinterpret_cast %[[NEGATED]]
// CHECK-NOT: memref.dealloc
// CHECK: math.exp
// CHECK: memref.dealloc %[[NEGATED]]
// CHECK-NEXT: return
func.func @frees(%a: tensor<2x3xf64>) -> tensor<6xf64> {
  %0 = mg.neg %a : tensor<2x3xf64> -> tensor<2x3xf64>
  %1 = mg.reshape %0 : tensor<2x3xf64> -> tensor<6xf64>
  %2 = mg.exp %1 : tensor<6xf64> -> tensor<6xf64>
  return %2 : tensor<6xf64>
}

// CHECK-LABEL: func.func @returns_its_argument(
// CHECK: memref.copy %arg0, %[[COPY:.*]] :
// CHECK-NEXT: return %[[COPY]]
func.func @returns_its_argument(%a: tensor<2x2xf64>) -> tensor<2x2xf64> {
  return %a : tensor<2x2xf64>
}

// The second addition needs no check of its own.
// CHECK-LABEL: func.func @checks_once(
// CHECK: call @mg_fail_sizes
// CHECK-NOT: call @mg_fail_sizes
// CHECK: return
func.func @checks_once(%a: tensor<?x2xf64>, %b: tensor<?x2xf64>) -> tensor<?x2xf64> {
  %0 = mg.add %a, %b : tensor<?x2xf64>, tensor<?x2xf64> -> tensor<?x2xf64>
  %1 = mg.add %0, %b : tensor<?x2xf64>, tensor<?x2xf64> -> tensor<?x2xf64>
  return %1 : tensor<?x2xf64>
}

// CHECK: func.func private @mg.free({{.*}}llvm.linkage = #llvm.linkage<internal>
func.func private @free(%a: tensor<1x1xf64>) {
  return
}

// CHECK: func.func private @already_lowered(%arg0: i32) {
func.func private @already_lowered(%a: i32) {
  return
}
