// RUN: echo '// "the" PTX' > %t.ptx && mg-opt %s --mg-lower-gpu-host --ptx %t.ptx -o %t.host
// RUN: FileCheck %s --implicit-check-not=gpu. < %t.host
// RUN: mlir-opt-19 %t.host $(mgc flags --lower) | mlir-translate-19 --mlir-to-llvmir -o /dev/null
// RUN: not mg-opt %s --mg-lower-gpu-host 2>&1 | FileCheck %s --check-prefix=NO-PTX

// CHECK: @mg.cuda.name.mg_fill("mg_fill\00")
// CHECK: @mg.cuda.ptx("// \22the\22 PTX\0A\00")
// CHECK: llvm.func internal @mg.launch.mg_fill(
// CHECK: %[[KERNEL:.*]] = llvm.call @mg_cuda_function(
// CHECK: llvm.call @mg_cuda_launch(%[[KERNEL]],
// CHECK-NOT: llvm.func internal
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @mg.fill(%x: f64, %data: memref<?x4xf64>) kernel {
      gpu.return
    }
  }
  // CHECK-LABEL: func.func @f(
  // CHECK-NOT: llvm.alloca
  func.func @f(%n: index, %x: f64, %host: memref<?x4xf64>) {
    %c1 = arith.constant 1 : index
    // CHECK: %[[RECORD:.*]] = llvm.call @mg_cuda_alloc(
    // CHECK-NEXT: llvm.load %[[RECORD]]
    %device = gpu.alloc (%n) : memref<?x4xf64>
    // CHECK: scf.for
    // CHECK-NOT: llvm.alloca
    // CHECK-COUNT-2: llvm.call @mg.launch.mg_fill(
    scf.for %i = %c1 to %n step %c1 {
      // NO-PTX: host.mlir:[[@LINE+1]]:7: error: 'gpu.launch_func' op needs its kernel's PTX: name the file with --ptx
      gpu.launch_func @kernels::@mg.fill blocks in (%n, %c1, %c1) threads in (%c1, %c1, %c1) args(%x : f64, %device : memref<?x4xf64>)
      gpu.launch_func @kernels::@mg.fill blocks in (%i, %c1, %c1) threads in (%c1, %c1, %c1) args(%x : f64, %device : memref<?x4xf64>)
    }
    // CHECK: llvm.call @mg_cuda_copy(
    gpu.memcpy %host, %device : memref<?x4xf64>, memref<?x4xf64>
    // CHECK: llvm.call @mg_cuda_free(
    gpu.dealloc %device : memref<?x4xf64>
    return
  }
}
