func.func @values(%x: f32, %v: vector<4xf32>, %m: vector<2x4xf32>, %z: vector<f32>, %k: vector<4xi32>, %i: index, %j: i32) {
  %0 = vector.broadcast %x : f32 to vector<4xf32>
  %1 = vector.broadcast %v : vector<4xf32> to vector<3x4xf32>
  %2 = vector.splat %x : vector<2x4xf32>
  %3 = vector.extract %m[1] : vector<4xf32> from vector<2x4xf32>
  %4 = vector.extract %m[%i, 3] : f32 from vector<2x4xf32>
  %5 = vector.extract %z[] : f32 from vector<f32>
  %6 = vector.insert %x, %m[0, %i] : f32 into vector<2x4xf32>
  %7 = vector.insert %v, %m[1] : vector<4xf32> into vector<2x4xf32>
  %8 = vector.extractelement %v[%j : i32] : vector<4xf32>
  %9 = vector.extractelement %z[] : vector<f32>
  %10 = vector.insertelement %x, %v[%i : index] : vector<4xf32>
  %11 = vector.insertelement %x, %z[] : vector<f32>
  %12 = vector.shuffle %v, %v [0, 7, 2] : vector<4xf32>, vector<4xf32>
  %13 = vector.shuffle %m, %1 [4] : vector<2x4xf32>, vector<3x4xf32>
  %14 = vector.shuffle %z, %z [1, 0] : vector<f32>, vector<f32>
  %15 = vector.shape_cast %m : vector<2x4xf32> to vector<8xf32>
  %16 = vector.transpose %m, [1, 0] : vector<2x4xf32> to vector<4x2xf32>
  %17 = vector.fma %v, %v, %v : vector<4xf32>
  %18 = vector.reduction <add>, %v : vector<4xf32> into f32
  %19 = vector.reduction <maximumf>, %v, %x fastmath<reassoc> : vector<4xf32> into f32
  %20 = vector.reduction #vector.kind<xor>, %k : vector<4xi32> into i32
  %21 = vector.create_mask %i, %i : vector<2x4xi1>
  %22 = vector.constant_mask [1, 4] : vector<2x4xi1>
  return
}

func.func @memory(%m: memref<?x?xf32>, %rows: memref<8xvector<4xf32>>, %i: index, %mask: vector<4xi1>) {
  %0 = vector.load %m[%i, %i] : memref<?x?xf32>, vector<4xf32>
  %1 = vector.load %rows[%i] {nontemporal = true} : memref<8xvector<4xf32>>, vector<4xf32>
  vector.store %0, %m[%i, %i] : memref<?x?xf32>, vector<4xf32>
  %2 = vector.maskedload %m[%i, %i], %mask, %1 : memref<?x?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.maskedstore %m[%i, %i], %mask, %2 : memref<?x?xf32>, vector<4xi1>, vector<4xf32>
  return
}

func.func @transfers(%m: memref<?x?xf32>, %t: tensor<8x8xf32>, %z: memref<f32>, %rows: memref<?x?xvector<4xf32>>, %i: index, %pad: f32, %row: vector<4xf32>, %k: vector<4xi1>, %k2: vector<4x2xi1>) {
  %0 = vector.transfer_read %m[%i, %i], %pad : memref<?x?xf32>, vector<4xf32>
  %1 = vector.transfer_read %m[%i, %i], %pad, %k {in_bounds = [true], note} : memref<?x?xf32>, vector<4xf32>
  %2 = vector.transfer_read %m[%i, %i], %pad, %k2 {permutation_map = affine_map<(d0, d1) -> (d1, d0)>} : memref<?x?xf32>, vector<2x4xf32>
  %3 = vector.transfer_read %t[%i, %i], %pad, %k {in_bounds = [false, true], permutation_map = affine_map<(d0, d1) -> (d0, 0)>} : tensor<8x8xf32>, vector<4x3xf32>
  %4 = vector.transfer_read %z[], %pad : memref<f32>, vector<f32>
  %5 = vector.transfer_read %z[], %pad {in_bounds = [true], permutation_map = affine_map<() -> (0)>} : memref<f32>, vector<1xf32>
  %6 = vector.transfer_read %rows[%i, %i], %row {in_bounds = [false]} : memref<?x?xvector<4xf32>>, vector<2x4xf32>
  vector.transfer_write %0, %m[%i, %i] : vector<4xf32>, memref<?x?xf32>
  vector.transfer_write %2, %m[%i, %i], %k2 {in_bounds = [true, false], permutation_map = affine_map<(d0, d1) -> (d1, d0)>} : vector<2x4xf32>, memref<?x?xf32>
  %7 = vector.transfer_write %2, %t[%i, %i] : vector<2x4xf32>, tensor<8x8xf32>
  vector.transfer_write %4, %z[] : vector<f32>, memref<f32>
  vector.transfer_write %row, %rows[%i, %i] : vector<4xf32>, memref<?x?xvector<4xf32>>
  return
}

func.func @type_casts(%m: memref<2x4xf32>, %rows: memref<2xvector<4xf32>, 3>) {
  %0 = vector.type_cast %m : memref<2x4xf32> to memref<vector<2x4xf32>>
  %1 = vector.type_cast %m : memref<2x4xf32> to memref<2xvector<4xf32>>
  %2 = vector.type_cast %rows {note} : memref<2xvector<4xf32>, 3> to memref<vector<2x4xf32>, 3>
  return
}

func.func @prints(%x: f32, %v: vector<2x4xi8>, %i: index) {
  vector.print %x : f32
  vector.print %v : vector<2x4xi8> punctuation <no_punctuation>
  vector.print %i : index punctuation <comma> {note}
  vector.print punctuation <open>
  vector.print punctuation <newline>
  vector.print str "a \"line\"\n"
  return
}
