// Transfers that are transposed, broadcast, masked, strided and out of bounds, and memrefs of vectors.
memref.global "private" @numbers : memref<2x3x4xf32> = dense<[
  [[0.0, 1.0, 2.0, 3.0], [10.0, 11.0, 12.0, 13.0], [20.0, 21.0, 22.0, 23.0]],
  [[100.0, 101.0, 102.0, 103.0], [110.0, 111.0, 112.0, 113.0], [120.0, 121.0, 122.0, 123.0]]]> {alignment = 128}

func.func private @show(%m: memref<?x?x?xf32>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant -1.0 : f32
  %all = vector.transfer_read %m[%c0, %c0, %c0], %pad {in_bounds = [true, true, true]} : memref<?x?x?xf32>, vector<2x3x4xf32>
  vector.print %all : vector<2x3x4xf32>
  return
}

func.func private @reads(%m: memref<?x?x?xf32>, %i: index, %j: index, %k: index) {
  %pad = arith.constant -1.0 : f32
  %lanes = arith.constant dense<[1, 0, 1, 1, 1]> : vector<5xi1>
  %grid = arith.constant dense<[[1, 0, 1], [0, 1, 1]]> : vector<2x3xi1>
  %row = vector.transfer_read %m[%i, %j, %k], %pad : memref<?x?x?xf32>, vector<5xf32>
  vector.print %row : vector<5xf32>
  %masked = vector.transfer_read %m[%i, %j, %k], %pad, %lanes : memref<?x?x?xf32>, vector<5xf32>
  vector.print %masked : vector<5xf32>
  %column = vector.transfer_read %m[%i, %j, %k], %pad, %lanes {permutation_map = affine_map<(a, b, c) -> (b)>} : memref<?x?x?xf32>, vector<5xf32>
  vector.print %column : vector<5xf32>
  %same = vector.transfer_read %m[%i, %j, %k], %pad {in_bounds = [true], permutation_map = affine_map<(a, b, c) -> (0)>} : memref<?x?x?xf32>, vector<3xf32>
  vector.print %same : vector<3xf32>
  %scalar = vector.transfer_read %m[%i, %j, %k], %pad : memref<?x?x?xf32>, vector<f32>
  vector.print %scalar : vector<f32>
  %cube = vector.transfer_read %m[%i, %j, %k], %pad : memref<?x?x?xf32>, vector<2x3x3xf32>
  vector.print %cube : vector<2x3x3xf32>
  %tile = vector.transfer_read %m[%i, %j, %k], %pad, %grid : memref<?x?x?xf32>, vector<2x3xf32>
  vector.print %tile : vector<2x3xf32>
  %rotated = vector.transfer_read %m[%i, %j, %k], %pad {permutation_map = affine_map<(a, b, c) -> (c, a, b)>} : memref<?x?x?xf32>, vector<4x2x3xf32>
  vector.print %rotated : vector<4x2x3xf32>
  %rows = vector.transfer_read %m[%i, %j, %k], %pad, %lanes {in_bounds = [true, false], permutation_map = affine_map<(a, b, c) -> (0, c)>} : memref<?x?x?xf32>, vector<2x5xf32>
  vector.print %rows : vector<2x5xf32>
  %columns = vector.transfer_read %m[%i, %j, %k], %pad, %lanes {in_bounds = [false, true], permutation_map = affine_map<(a, b, c) -> (c, 0)>} : memref<?x?x?xf32>, vector<5x2xf32>
  vector.print %columns : vector<5x2xf32>
  return
}

func.func private @writes(%m: memref<?x?x?xf32>, %i: index, %j: index, %k: index) {
  %tile = arith.constant dense<[[-1.0, -2.0, -3.0], [-4.0, -5.0, -6.0]]> : vector<2x3xf32>
  %row = arith.constant dense<[0.1, 0.2, 0.3, 0.4, 0.5]> : vector<5xf32>
  %scalar = arith.constant dense<9.0> : vector<f32>
  %lanes = arith.constant dense<[1, 0, 1, 1, 1]> : vector<5xi1>
  %grid = arith.constant dense<[[1, 0, 1], [0, 1, 1]]> : vector<2x3xi1>
  vector.transfer_write %tile, %m[%i, %j, %k] {permutation_map = affine_map<(a, b, c) -> (c, a)>} : vector<2x3xf32>, memref<?x?x?xf32>
  call @show(%m) : (memref<?x?x?xf32>) -> ()
  vector.transfer_write %tile, %m[%i, %j, %k], %grid : vector<2x3xf32>, memref<?x?x?xf32>
  call @show(%m) : (memref<?x?x?xf32>) -> ()
  vector.transfer_write %row, %m[%i, %j, %k] : vector<5xf32>, memref<?x?x?xf32>
  vector.transfer_write %row, %m[%i, %j, %k], %lanes {permutation_map = affine_map<(a, b, c) -> (b)>} : vector<5xf32>, memref<?x?x?xf32>
  vector.transfer_write %scalar, %m[%i, %j, %k] : vector<f32>, memref<?x?x?xf32>
  call @show(%m) : (memref<?x?x?xf32>) -> ()
  return
}

func.func private @views(%m: memref<2x3x4xf32>, %c0: index, %c1: index) {
  %pad = arith.constant -1.0 : f32
  %odd = memref.subview %m[1, 0, 1] [1, 3, 2] [1, 1, 2] : memref<2x3x4xf32> to memref<3x2xf32, strided<[4, 2], offset: 13>>
  %strided = vector.transfer_read %odd[%c1, %c0], %pad : memref<3x2xf32, strided<[4, 2], offset: 13>>, vector<3x3xf32>
  vector.print %strided : vector<3x3xf32>

  %whole = vector.type_cast %m : memref<2x3x4xf32> to memref<vector<2x3x4xf32>>
  %all = memref.load %whole[] : memref<vector<2x3x4xf32>>
  vector.print %all : vector<2x3x4xf32>
  %rows = vector.type_cast %m : memref<2x3x4xf32> to memref<2x3xvector<4xf32>>
  %blank = vector.splat %pad : vector<4xf32>
  %row = vector.transfer_read %rows[%c1, %c1], %blank : memref<2x3xvector<4xf32>>, vector<4xf32>
  vector.print %row : vector<4xf32>
  return
}

func.func @run() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %numbers = memref.get_global @numbers : memref<2x3x4xf32>
  %m = memref.cast %numbers : memref<2x3x4xf32> to memref<?x?x?xf32>
  call @views(%numbers, %c0, %c1) : (memref<2x3x4xf32>, index, index) -> ()
  call @reads(%m, %c0, %c0, %c0) : (memref<?x?x?xf32>, index, index, index) -> ()
  call @reads(%m, %c1, %c2, %c2) : (memref<?x?x?xf32>, index, index, index) -> ()
  call @writes(%m, %c0, %c0, %c1) : (memref<?x?x?xf32>, index, index, index) -> ()
  call @writes(%m, %c1, %c2, %c2) : (memref<?x?x?xf32>, index, index, index) -> ()
  return
}
