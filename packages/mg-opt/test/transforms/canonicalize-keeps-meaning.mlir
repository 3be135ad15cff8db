// Folds that would change what a program computes for some input.
// RUN: mg-opt --canonicalize %s | FileCheck %s

// CHECK-LABEL: @lossy_round_trip
// CHECK-COUNT-2: arith.index_cast
func.func @lossy_round_trip(%x: index) -> index {
  %narrow = arith.index_cast %x : index to i8
  %0 = arith.index_cast %narrow : i8 to index
  return %0 : index
}

// For a NaN, this gives minus infinity.
// CHECK-LABEL: @maxnum
// CHECK: arith.maxnumf
func.func @maxnum(%x: f32) -> f32 {
  %lowest = arith.constant 0xFF800000 : f32
  %0 = arith.maxnumf %x, %lowest : f32
  return %0 : f32
}

// CHECK-LABEL: @cast_that_claims_a_size
// CHECK-COUNT-2: tensor.cast
func.func @cast_that_claims_a_size(%t: tensor<?xf32>) -> tensor<?xf32> {
  %three = tensor.cast %t : tensor<?xf32> to tensor<3xf32>
  %0 = tensor.cast %three : tensor<3xf32> to tensor<?xf32>
  return %0 : tensor<?xf32>
}

// CHECK-LABEL: @stored_address
// CHECK: memref.alloc
// CHECK: memref.store %cast
func.func @stored_address(%slot: memref<memref<?xf32>>) {
  %m = memref.alloc() : memref<4xf32>
  %open = memref.cast %m : memref<4xf32> to memref<?xf32>
  memref.store %open, %slot[] : memref<memref<?xf32>>
  return
}

// CHECK-LABEL: @product_past_53_bits
// CHECK: affine.apply
func.func @product_past_53_bits() -> index {
  %big = arith.constant 3000000001 : index
  %0 = affine.apply affine_map<()[s0] -> (s0 * 3000000001)>()[%big]
  return %0 : index
}

// CHECK-LABEL: @unreachable_cycle
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @unreachable_cycle() {
  return
^dead:
  %c1 = arith.constant 1 : index
  %0 = arith.addi %0, %c1 : index
  cf.br ^dead
}

// CHECK-LABEL: @endless
// CHECK: cf.br ^bb1
func.func @endless() {
  cf.br ^one
^one:
  cf.br ^two
^two:
  cf.br ^one
}
