// RUN: mg-opt %s --arith-expand=include-bf16 | FileCheck %s --implicit-check-not=arith.max --implicit-check-not=arith.truncf
// RUN: mg-opt %s --convert-to-llvm=filter-dialects=func | FileCheck %s --check-prefix=SOME
// RUN: mg-opt %s --llvm-request-c-wrappers --convert-to-llvm | FileCheck %s --check-prefix=ALL --implicit-check-not=arith.

// CHECK-LABEL: func @extremes
// CHECK: %[[GREATER:.*]] = arith.cmpf ugt, %arg0, %arg1
// CHECK: %[[PICKED:.*]] = arith.select %[[GREATER]], %arg0, %arg1
// CHECK: %[[NAN:.*]] = arith.cmpf uno, %arg1, %arg1
// CHECK: arith.select %[[NAN]], %arg1, %[[PICKED]]
// CHECK: arith.cmpf uno, %arg0, %arg0
// CHECK: arith.cmpi ugt, %arg2, %arg3
// CHECK: arith.constant 32767 : i32
// CHECK: arith.bitcast %{{.*}} : i16 to bf16
// SOME: llvm.func @extremes
// SOME: arith.maximumf
// ALL: llvm.intr.maximum
// ALL: llvm.func @_mlir_ciface_extremes
func.func @extremes(%x: f32, %y: f32, %i: i8, %j: i8) -> (f32, f32, i8, bf16) {
  %0 = arith.maximumf %x, %y : f32
  %1 = arith.maxnumf %x, %y : f32
  %2 = arith.maxui %i, %j : i8
  %3 = arith.truncf %x : f32 to bf16
  return %0, %1, %2, %3 : f32, f32, i8, bf16
}
