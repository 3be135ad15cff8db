// RUN: mg-opt %s --convert-math-to-libm --convert-ub-to-llvm --convert-func-to-llvm --reconcile-unrealized-casts | FileCheck %s

// CHECK: llvm.mlir.global private constant @assert_msg(dense<[110, 111, 0]>
// CHECK: llvm.func @tanhf(f32) -> f32 attributes {memory = #llvm.memory_effects<other = none,

// CHECK-LABEL: llvm.func internal @attributes(%arg0: !llvm.ptr {llvm.noalias}, %arg1: f16) -> f16
// CHECK-SAME: attributes {llvm.bareptr, passthrough = ["noinline"]}
// CHECK: llvm.fmul %arg1, %arg1 {fastmathFlags = #llvm.fastmath<contract, reassoc>, note} : f16
// CHECK-NEXT: llvm.fpext
// CHECK-NEXT: llvm.call @tanhf
// CHECK-NEXT: llvm.fptrunc
func.func @attributes(%m: memref<4xf32> {llvm.noalias}, %x: f16) -> f16
    attributes {llvm.bareptr, llvm.linkage = #llvm.linkage<internal>, passthrough = ["noinline"]} {
  %0 = arith.mulf %x, %x fastmath<reassoc,contract> {note} : f16
  %1 = math.tanh %0 : f16
  return %1 : f16
}

// CHECK-LABEL: llvm.func @asserts
// CHECK-NEXT: llvm.cond_br %arg0, ^bb1, ^bb2
// CHECK: llvm.mlir.poison : i64
// CHECK-NEXT: llvm.add %{{.*}} overflow<nsw> : i64
// CHECK: llvm.call @puts
// CHECK-NEXT: llvm.call @abort()
// CHECK-NEXT: llvm.unreachable
func.func @asserts(%c: i1) -> index {
  cf.assert %c, "no"
  %0 = ub.poison : index
  %1 = arith.addi %0, %0 overflow<nsw> : index
  return %1 : index
}

// What LLVM cannot pass is left as it is.
// CHECK-LABEL: func.func @tensors
// CHECK-NEXT: arith.addf
// CHECK-NEXT: {{^ *}}return
func.func @tensors(%t: tensor<2xf32>) -> tensor<2xf32> {
  %0 = arith.addf %t, %t : tensor<2xf32>
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: func.func private @bare_but_dynamic
func.func private @bare_but_dynamic(memref<?xf32>) attributes {llvm.bareptr}
