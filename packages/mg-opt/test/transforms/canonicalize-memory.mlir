// RUN: mg-opt --canonicalize %s > %t
// RUN: FileCheck %s < %t
// RUN: mlir-opt-19 --canonicalize %s | diff - %t

// CHECK-LABEL: @constant_sizes
// CHECK: memref.alloc(%arg0) : memref<4x?xf32>
// CHECK: memref.load %alloc[%arg0, %arg0] : memref<4x?xf32>
// CHECK: return %0, %c4, %arg0
func.func @constant_sizes(%n: index) -> (f32, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %m = memref.alloc(%c4, %n) : memref<?x?xf32>
  %0 = memref.load %m[%n, %n] : memref<?x?xf32>
  %1 = memref.dim %m, %c0 : memref<?x?xf32>
  %2 = memref.dim %m, %c1 : memref<?x?xf32>
  return %0, %1, %2 : f32, index, index
}

// CHECK-LABEL: @never_read
// CHECK-NEXT: return
func.func @never_read(%x: f32, %other: memref<f32>) {
  %m = memref.alloc() : memref<f32>
  memref.store %x, %m[] : memref<f32>
  memref.dealloc %m : memref<f32>
  memref.copy %other, %other : memref<f32> to memref<f32>
  return
}

// CHECK-LABEL: @constant_window
// CHECK: memref.subview %arg0[2, %arg1] [1, 2] [1, 1] : memref<8x8xf32> to memref<2xf32, strided<[1], offset: ?>>
func.func @constant_window(%m: memref<8x8xf32>, %i: index) -> f32 {
  %c2 = arith.constant 2 : index
  %part = memref.subview %m[%c2, %i] [1, %c2] [1, 1] : memref<8x8xf32> to memref<?xf32, strided<[1], offset: ?>>
  %0 = memref.load %part[%i] : memref<?xf32, strided<[1], offset: ?>>
  return %0 : f32
}

// CHECK-LABEL: @tensors
// CHECK: return %c3, %arg1, %arg0
func.func @tensors(%t: tensor<3xf32>, %n: index) -> (index, index, tensor<3xf32>) {
  %c0 = arith.constant 0 : index
  %open = tensor.cast %t : tensor<3xf32> to tensor<?xf32>
  %0 = tensor.dim %open, %c0 : tensor<?xf32>
  %empty = tensor.empty(%n) : tensor<?xf32>
  %1 = tensor.dim %empty, %c0 : tensor<?xf32>
  %2 = tensor.cast %open : tensor<?xf32> to tensor<3xf32>
  return %0, %1, %2 : index, index, tensor<3xf32>
}

// CHECK-LABEL: @masks
// CHECK-NEXT: vector.load
// CHECK-NEXT: return
func.func @masks(%m: memref<?xf32>, %i: index, %v: vector<4xf32>) -> vector<4xf32> {
  %c9 = arith.constant 9 : index
  %all = vector.create_mask %c9 : vector<4xi1>
  %none = vector.constant_mask [0] : vector<4xi1>
  %0 = vector.maskedload %m[%i], %all, %v : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.maskedstore %m[%i], %none, %v : memref<?xf32>, vector<4xi1>, vector<4xf32>
  return %0 : vector<4xf32>
}

// CHECK-LABEL: @lanes
// CHECK: return %arg0, %arg1, %cst, %arg2
func.func @lanes(%x: f32, %y: f32, %m: vector<2x4xf32>) -> (f32, f32, f32, vector<2x4xf32>) {
  %first = vector.insert %x, %m[0, 1] : f32 into vector<2x4xf32>
  %second = vector.insert %y, %first[1, 1] : f32 into vector<2x4xf32>
  %0 = vector.extract %second[0, 1] : f32 from vector<2x4xf32>
  %full = vector.broadcast %y : f32 to vector<4xf32>
  %1 = vector.extract %full[3] : f32 from vector<4xf32>
  %table = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : vector<2x2xf32>
  %2 = vector.extract %table[1, 0] : f32 from vector<2x2xf32>
  %turned = vector.transpose %m, [1, 0] : vector<2x4xf32> to vector<4x2xf32>
  %3 = vector.transpose %turned, [1, 0] : vector<4x2xf32> to vector<2x4xf32>
  return %0, %1, %2, %3 : f32, f32, f32, vector<2x4xf32>
}

// CHECK-LABEL: @affine_maps
// CHECK: affine.for %arg2 = 1 to 8 {
// CHECK: affine.load %arg0[%arg2 * 2 + symbol(%arg1) + 2, 8]
// CHECK-NOT: affine.for
func.func @affine_maps(%m: memref<?x?xf32>, %n: index) {
  %c8 = arith.constant 8 : index
  affine.for %i = 1 to %c8 {
    %next = affine.apply affine_map<(d0) -> (d0 + 1)>(%i)
    %row = affine.apply affine_map<(d0, d1) -> (d1 + d0 * 2)>(%next, %n)
    %0 = affine.load %m[%row, %c8] : memref<?x?xf32>
    affine.store %0, %m[%n, %next mod 4] : memref<?x?xf32>
    %same = affine.for %j = %c8 to 8 iter_args(%a = %0) -> f32 {
      %1 = affine.load %m[%j, %j] : memref<?x?xf32>
      affine.yield %1 : f32
    }
    affine.store %same, %m[0, 0] : memref<?x?xf32>
  }
  return
}
