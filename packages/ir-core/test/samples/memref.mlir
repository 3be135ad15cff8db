memref.global @elsewhere : memref<4xf32>
memref.global "private" @scratch : memref<2x2xi8> = uninitialized {alignment = 64}
memref.global "private" constant @table : memref<2xf64> = dense<[1.0, -0.0]>
memref.global constant @one : memref<i32> = dense<1>

func.func @buffers(%n: index, %x: f32, %u: memref<*xf32>) {
  %0 = memref.alloc(%n) {alignment = 64} : memref<?x4xf32>
  %1 = memref.alloc()[%n] : memref<4xf32, strided<[1], offset: ?>>
  %2 = memref.alloc()[%n] : memref<4xf32, affine_map<(d0)[s0] -> (d0 + s0)>, 1>
  %3 = memref.alloca() : memref<f32>
  %4 = memref.get_global @table : memref<2xf64>
  %5 = memref.load %0[%n, %n] : memref<?x4xf32>
  %6 = memref.load %3[] {nontemporal = true} : memref<f32>
  memref.store %x, %0[%n, %n] {nontemporal = false} : memref<?x4xf32>
  memref.copy %0, %u : memref<?x4xf32> to memref<*xf32>
  memref.prefetch %0[%n, %n], read, locality<3>, data : memref<?x4xf32>
  memref.prefetch %0[%n, %n], write, locality<0>, instr : memref<?x4xf32>
  %7 = memref.dim %0, %n : memref<?x4xf32>
  %8 = memref.rank %u : memref<*xf32>
  memref.dealloc %0 : memref<?x4xf32>
  return
}

func.func @views(%m: memref<8x16xf32>, %d: memref<?x?xf32>, %bytes: memref<?xi8>, %n: index) {
  %0 = memref.cast %m : memref<8x16xf32> to memref<?x?xf32, strided<[?, ?], offset: ?>>
  %1 = memref.cast %m : memref<8x16xf32> to memref<*xf32>
  %2 = memref.subview %m[1, 2] [4, 4] [1, 2] : memref<8x16xf32> to memref<4x4xf32, strided<[16, 2], offset: 18>>
  %3 = memref.subview %d[%n, 0] [1, %n] [1, 1] : memref<?x?xf32> to memref<?xf32, strided<[1], offset: ?>>
  %4 = memref.subview %m[0, 0] [2, 16] [1, 1] : memref<8x16xf32> to memref<2x16xf32>
  %5 = memref.subview %m[0, 1] [2, 1] [1, 1] : memref<8x16xf32> to memref<2xf32, affine_map<(d0) -> (d0 * 16 + 1)>>
  %6 = memref.reinterpret_cast %1 to offset: [%n], sizes: [2, %n], strides: [%n, 1]
    : memref<*xf32> to memref<2x?xf32, strided<[?, 1], offset: ?>>
  %7 = memref.reinterpret_cast %m to offset: [0], sizes: [], strides: [] : memref<8x16xf32> to memref<f32>
  %8 = memref.view %bytes[%n][%n] : memref<?xi8> to memref<?x4xf64>
  %9 = memref.expand_shape %d [[0, 1], [2]] output_shape [%n, 2, %n] : memref<?x?xf32> into memref<?x2x?xf32>
  %10 = memref.expand_shape %2 [[0], [1, 2]] output_shape [4, 2, 2]
    : memref<4x4xf32, strided<[16, 2], offset: 18>> into memref<4x2x2xf32, strided<[16, 4, 2], offset: 18>>
  %11 = memref.expand_shape %7 [] output_shape [1, 1] : memref<f32> into memref<1x1xf32>
  %12 = memref.collapse_shape %m [[0, 1]] : memref<8x16xf32> into memref<128xf32>
  %13 = memref.collapse_shape %10 [[0], [1, 2]]
    : memref<4x2x2xf32, strided<[16, 4, 2], offset: 18>> into memref<4x4xf32, strided<[16, 2], offset: 18>>
  %14:6 = memref.extract_strided_metadata %d : memref<?x?xf32> -> memref<f32>, index, index, index, index, index
  %15:4 = memref.extract_strided_metadata %12 : memref<128xf32> -> memref<f32>, index, index, index
  %16:2 = memref.extract_strided_metadata %14#0 : memref<f32> -> memref<f32>, index
  %17 = memref.extract_aligned_pointer_as_index %m : memref<8x16xf32> -> index
  %18 = arith.addi %14#3, %14#4 : index
  return
}
func.func @dense_in_other_words(%row: memref<6xf32, strided<[1]>>) {
  %0 = memref.expand_shape %row [[0, 1]] output_shape [2, 3] : memref<6xf32, strided<[1]>> into memref<2x3xf32>
  %1 = memref.alloc() : memref<6xf32, affine_map<(i)[unused] -> (i)>>
  return
}
