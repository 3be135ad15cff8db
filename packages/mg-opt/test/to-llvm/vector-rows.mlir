// Vectors of several axes, in forms that MLIR 19 cannot all lower, so the expected output is written here.
// RUN: mgc run %s | FileCheck %s
memref.global "private" @numbers : memref<3x4xi32> = dense<[[0, 1, 2, 3], [10, 11, 12, 13], [20, 21, 22, 23]]> {alignment = 16}

func.func @rows_by_value(%i: index, %j: index) {
  %cube = arith.constant dense<[[[1, 2], [3, 4]], [[5, 6], [7, 8]]]> : vector<2x2x2xi32>
  %row = vector.extract %cube[%i, %j] : vector<2xi32> from vector<2x2x2xi32>
  // CHECK: ( 5, 6 )
  vector.print %row : vector<2xi32>
  %x = vector.extract %cube[0, %i, %j] : i32 from vector<2x2x2xi32>
  // CHECK-NEXT: {{^}}3{{$}}
  vector.print %x : i32
  %first = vector.insert %row, %cube[%j, 1] : vector<2xi32> into vector<2x2x2xi32>
  %second = vector.insert %x, %first[1, %i, %i] : i32 into vector<2x2x2xi32>
  // CHECK-NEXT: ( ( ( 1, 2 ), ( 5, 6 ) ), ( ( 5, 6 ), ( 7, 3 ) ) )
  vector.print %second : vector<2x2x2xi32>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %pad = arith.constant -1 : i32
  call @rows_by_value(%c1, %c0) : (index, index) -> ()
  %m = memref.get_global @numbers : memref<3x4xi32>

  %mask = arith.constant dense<[[1, 0], [1, 1], [0, 1]]> : vector<3x2xi1>
  %turned = vector.transfer_read %m[%c0, %c1], %pad, %mask {permutation_map = affine_map<(a, b) -> (b, a)>} : memref<3x4xi32>, vector<2x3xi32>
  // CHECK-NEXT: ( ( 1, 11, -1 ), ( -1, 12, 22 ) )
  vector.print %turned : vector<2x3xi32>

  %rows = vector.type_cast %m : memref<3x4xi32> to memref<3xvector<4xi32>>
  %blank = vector.splat %pad : vector<4xi32>
  %last = vector.transfer_read %rows[%c2], %blank : memref<3xvector<4xi32>>, vector<2x4xi32>
  // CHECK-NEXT: ( ( 20, 21, 22, 23 ), ( -1, -1, -1, -1 ) )
  vector.print %last : vector<2x4xi32>

  %tile = vector.load %m[%c1, %c1] : memref<3x4xi32>, vector<2x3xi32>
  // CHECK-NEXT: ( ( 11, 12, 13 ), ( 21, 22, 23 ) )
  vector.print %tile : vector<2x3xi32>
  vector.store %tile, %m[%c0, %c0] : memref<3x4xi32>, vector<2x3xi32>
  %corner = vector.create_mask %c1, %c2 : vector<2x3xi1>
  vector.maskedstore %m[%c1, %c1], %corner, %turned : memref<3x4xi32>, vector<2x3xi1>, vector<2x3xi32>
  %all = affine.vector_load %m[0, 0] : memref<3x4xi32>, vector<3x4xi32>
  // CHECK-NEXT: ( ( 11, 12, 13, 3 ), ( 21, 1, 11, 13 ), ( 20, 21, 22, 23 ) )
  vector.print %all : vector<3x4xi32>
  %some = vector.maskedload %m[%c0, %c0], %corner, %turned : memref<3x4xi32>, vector<2x3xi1>, vector<2x3xi32> into vector<2x3xi32>
  // CHECK-NEXT: ( ( 11, 12, -1 ), ( -1, 12, 22 ) )
  vector.print %some : vector<2x3xi32>
  return
}
