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
