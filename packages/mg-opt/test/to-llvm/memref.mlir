// RUN: mg-opt %s --finalize-memref-to-llvm | FileCheck %s --check-prefixes=CHECK,LIBC
// RUN: mg-opt %s --finalize-memref-to-llvm=use-generic-functions | FileCheck %s --check-prefixes=CHECK,GENERIC
// RUN: mg-opt %s --finalize-memref-to-llvm="use-aligned-alloc index-bitwidth=32" | FileCheck %s --check-prefix=NARROW
// RUN: not mg-opt %s --finalize-memref-to-llvm=index-bitwidth=-1 2>&1 | FileCheck %s --check-prefix=USAGE

// USAGE: must be a whole number from 0 to 64

// LIBC-DAG: llvm.func @malloc(i64) -> !llvm.ptr
// LIBC-DAG: llvm.func @free(!llvm.ptr)
// GENERIC-DAG: llvm.func @_mlir_memref_to_llvm_alloc(i64) -> !llvm.ptr
// GENERIC-DAG: llvm.func @_mlir_memref_to_llvm_free(!llvm.ptr)
// NARROW: llvm.func @aligned_alloc(i32, i32) -> !llvm.ptr
// NARROW: !llvm.struct<(ptr, ptr, i32, array<1 x i32>, array<1 x i32>)>

// CHECK-LABEL: func.func @alone(%arg0: index) -> memref<?xf32>
// CHECK: builtin.unrealized_conversion_cast %arg0 : index to i64
// CHECK: %[[RESULT:.*]] = builtin.unrealized_conversion_cast %{{.*}} to memref<?xf32>
// CHECK: return %[[RESULT]]
func.func @alone(%n: index) -> memref<?xf32> {
  %0 = memref.alloc(%n) : memref<?xf32>
  %1 = memref.alloc(%n) : memref<?xf32>
  memref.dealloc %0 : memref<?xf32>
  return %1 : memref<?xf32>
}

// CHECK-LABEL: func.func @no_strides
// CHECK-NEXT: memref.load
func.func @no_strides(%m: memref<8xf32, affine_map<(i) -> (i mod 4)>>, %i: index) -> f32 {
  %0 = memref.load %m[%i] : memref<8xf32, affine_map<(i) -> (i mod 4)>>
  return %0 : f32
}
