// RUN: mg-opt %s --mg-lower-gpu-host --split-input-file --verify-diagnostics

func.func @strided(%to: memref<2x2xf64, strided<[4, 1]>>, %from: memref<2x2xf64>) {
  // expected-error @+1 {{can be lowered only for a dense buffer}}
  gpu.memcpy %to, %from : memref<2x2xf64, strided<[4, 1]>>, memref<2x2xf64>
  return
}

// -----

func.func @asynchronous() {
  // expected-error @+1 {{can be lowered only in its synchronous form}}
  %buffer, %token = gpu.alloc async () : memref<2xf64>
  return
}

// -----

func.func @shared() {
  // expected-error @+1 {{can be lowered only without host_shared}}
  %buffer = gpu.alloc host_shared () : memref<2xf64>
  return
}
