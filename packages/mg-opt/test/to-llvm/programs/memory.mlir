// Allocations, globals, views and copies.
!matrix = memref<?x?xf64, strided<[?, ?], offset: ?>>

func.func private @show_integer(i64)
func.func private @show_float(f64)

memref.global "private" constant @table : memref<2x3xf64> = dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> {alignment = 64}
memref.global "private" @counter : memref<f64> = dense<0.5>
memref.global "private" @scratch : memref<256xi8> = uninitialized {alignment = 8}

func.func private @show_index(%i: index) {
  %0 = arith.index_cast %i : index to i64
  call @show_integer(%0) : (i64) -> ()
  return
}

func.func private @show(%m: !matrix) {
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %m : !matrix -> memref<f64>, index, index, index, index, index
  call @show_index(%offset) : (index) -> ()
  call @show_index(%strides#0) : (index) -> ()
  affine.for %i = 0 to %sizes#0 {
    affine.for %j = 0 to %sizes#1 {
      memref.prefetch %m[%i, %j], read, locality<3>, data : !matrix
      %x = memref.load %m[%i, %j] : !matrix
      func.call @show_float(%x) : (f64) -> ()
    }
  }
  return
}

func.func private @views(%rows: index, %one: index) {
  %a = memref.alloc(%rows) {alignment = 256} : memref<?x6xf64>
  affine.for %i = 0 to %rows {
    affine.for %j = 0 to 6 {
      %k = affine.apply affine_map<(i, j) -> (10 * i + j)>(%i, %j)
      %whole = arith.index_cast %k : index to i32
      %x = arith.sitofp %whole : i32 to f64
      memref.store %x, %a[%i, %j] : memref<?x6xf64>
    }
  }
  %address = memref.extract_aligned_pointer_as_index %a : memref<?x6xf64> -> index
  %misalignment = affine.apply affine_map<()[s] -> (s mod 256)>()[%address]
  call @show_index(%misalignment) : (index) -> ()

  %part = memref.subview %a[%one, 1] [3, 3] [%one, 2] : memref<?x6xf64> to memref<3x3xf64, strided<[?, 2], offset: ?>>
  %inner = memref.subview %part[1, 0] [2, 3] [1, 1] : memref<3x3xf64, strided<[?, 2], offset: ?>> to memref<2x3xf64, strided<[?, 2], offset: ?>>
  %0 = memref.cast %inner : memref<2x3xf64, strided<[?, 2], offset: ?>> to !matrix
  call @show(%0) : (!matrix) -> ()

  %column = memref.subview %a[0, 4] [4, 1] [1, 1] : memref<?x6xf64> to memref<4xf64, strided<[6], offset: 4>>
  %square = memref.expand_shape %column [[0, 1]] output_shape [2, 2] : memref<4xf64, strided<[6], offset: 4>> into memref<2x2xf64, strided<[12, 6], offset: 4>>
  %1 = memref.cast %square : memref<2x2xf64, strided<[12, 6], offset: 4>> to !matrix
  call @show(%1) : (!matrix) -> ()

  %cube = memref.expand_shape %a [[0], [1, 2]] output_shape [%rows, 3, 2] : memref<?x6xf64> into memref<?x3x2xf64>
  %pairs = memref.collapse_shape %cube [[0, 1], [2]] : memref<?x3x2xf64> into memref<?x2xf64>
  %2 = memref.cast %pairs : memref<?x2xf64> to !matrix
  call @show(%2) : (!matrix) -> ()

  %table = memref.get_global @table : memref<2x3xf64>
  memref.copy %table, %inner : memref<2x3xf64> to memref<2x3xf64, strided<[?, 2], offset: ?>>
  %bytes = memref.get_global @scratch : memref<256xi8>
  %c16 = arith.constant 16 : index
  %copy = memref.view %bytes[%c16][%rows] : memref<256xi8> to memref<?x6xf64>
  memref.copy %a, %copy : memref<?x6xf64> to memref<?x6xf64>
  memref.dealloc %a : memref<?x6xf64>
  %turned = memref.reinterpret_cast %copy to offset: [%one], sizes: [5, %rows], strides: [1, 6] : memref<?x6xf64> to memref<5x?xf64, strided<[1, 6], offset: ?>>
  %3 = memref.cast %turned : memref<5x?xf64, strided<[1, 6], offset: ?>> to !matrix
  call @show(%3) : (!matrix) -> ()

  %size = memref.dim %3, %one : !matrix
  call @show_index(%size) : (index) -> ()
  return
}

func.func private @describe(%any: memref<*xf64>, %axis: index) -> memref<*xf64> {
  %rank = memref.rank %any : memref<*xf64>
  %size = memref.dim %any, %axis : memref<*xf64>
  call @show_index(%rank) : (index) -> ()
  call @show_index(%size) : (index) -> ()
  %first = memref.reinterpret_cast %any to offset: [0], sizes: [1, 2], strides: [2, 1] : memref<*xf64> to memref<1x2xf64>
  %result = memref.cast %first : memref<1x2xf64> to memref<*xf64>
  return %result : memref<*xf64>
}

func.func @run() {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  call @views(%c4, %c1) : (index, index) -> ()

  %table = memref.get_global @table : memref<2x3xf64>
  %any = memref.cast %table : memref<2x3xf64> to memref<*xf64>
  %back = call @describe(%any, %c1) : (memref<*xf64>, index) -> memref<*xf64>
  %ranked = memref.cast %back : memref<*xf64> to !matrix
  call @show(%ranked) : (!matrix) -> ()

  %counter = memref.get_global @counter : memref<f64>
  %slot = memref.alloca() : memref<f64>
  memref.copy %counter, %slot : memref<f64> to memref<f64>
  %x = memref.load %slot[] : memref<f64>
  call @show_float(%x) : (f64) -> ()
  return
}
