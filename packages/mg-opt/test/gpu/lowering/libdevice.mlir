// RUN: mg-opt %s --convert-gpu-to-nvvm | FileCheck %s
// RUN: mlir-opt-19 %s --convert-gpu-to-nvvm | FileCheck %s
// RUN: not mg-opt %s --convert-gpu-to-nvvm --mg-extract-kernels 2>&1 | FileCheck %s --check-prefix=REFUSED -DNAME=__nv_exp
// RUN: not mg-opt %s --convert-math-to-llvm --convert-gpu-to-nvvm --mg-extract-kernels 2>&1 | FileCheck %s --check-prefix=REFUSED -DNAME=llvm.intr.exp

gpu.module @kernels {
  // CHECK-LABEL: llvm.func @f(
  gpu.func @f(%x: f64, %y: f32) -> (f64, f32) private(%own: memref<2xf64, #gpu.address_space<private>>) {
    // CHECK: llvm.alloca {{.*}} x f64 : (i64) -> !llvm.ptr
    // CHECK: llvm.call @__nv_exp(%arg0)
    // REFUSED: libdevice.mlir:[[@LINE+1]]:10: error: a kernel uses '[[NAME]]', which the device does not have
    %0 = math.exp %x : f64
    // CHECK: llvm.call @__nv_fabsf(%arg1)
    %1 = math.absf %y : f32
    // CHECK: llvm.return {{.*}} : !llvm.struct<(f64, f32)>
    gpu.return %0, %1 : f64, f32
  }
}
