// Views, transfers, reductions and narrow numbers, which no Mountain Goat program makes.
// out: ( ( 6, 10 ), ( 7, 11 ), ( -1, -1 ) )
// out: ( 11, 7, 11 )
// out: 39
// out: 15
// out: -44
// out: 52
// out: -34
// out: 18014398509481985
// out: -18010000462970882
// out: -1344190546
// out: 1.84377e+19
// out: 1
// out: 15
memref.global "private" constant @table : memref<3x4xi32> = dense<[[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]]>

func.func @views() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %pad = arith.constant -1 : i32
  %table = memref.get_global @table : memref<3x4xi32>
  %turned = vector.transfer_read %table[%c1, %c2], %pad {permutation_map = affine_map<(i, j) -> (j, i)>} : memref<3x4xi32>, vector<3x2xi32>
  vector.print %turned : vector<3x2xi32>
  %back = vector.transpose %turned, [1, 0] : vector<3x2xi32> to vector<2x3xi32>
  %copy = memref.alloca() : memref<3x4xi32>
  memref.copy %table, %copy : memref<3x4xi32> to memref<3x4xi32>
  vector.transfer_write %back, %copy[%c0, %c2] : vector<2x3xi32>, memref<3x4xi32>
  %column = memref.subview %copy[0, 3] [3, 1] [1, 1] : memref<3x4xi32> to memref<3xi32, strided<[4], offset: 3>>
  %dense = memref.alloca() : memref<3xi32>
  memref.copy %column, %dense : memref<3xi32, strided<[4], offset: 3>> to memref<3xi32>
  %lanes = vector.load %dense[%c0] : memref<3xi32>, vector<3xi32>
  %shuffled = vector.shuffle %lanes, %lanes [5, 0, 1] : vector<3xi32>, vector<3xi32>
  vector.print %shuffled : vector<3xi32>
  %flat = memref.collapse_shape %table [[0, 1]] : memref<3x4xi32> into memref<12xi32>
  %tall = memref.expand_shape %flat [[0, 1]] output_shape [6, 2] : memref<12xi32> into memref<6x2xi32>
  %sum, %bits = affine.parallel (%i, %j) = (1, 0) to (6, 2) step (2, 1) reduce ("addi", "ori") -> (i32, i32) {
    %entry = affine.load %tall[(%i * 5) mod 6, %j] : memref<6x2xi32>
    affine.yield %entry, %entry : i32, i32
  }
  vector.print %sum : i32
  vector.print %bits : i32
  return
}

func.func @numbers(%small: i8, %big: i64, %x: f32) {
  %three = arith.constant 3 : i8
  %wrapped = arith.muli %small, %three : i8
  %unsigned = arith.divui %small, %three : i8
  %floored = arith.floordivsi %small, %three : i8
  vector.print %wrapped : i8
  vector.print %unsigned : i8
  vector.print %floored : i8
  %low, %high = arith.mului_extended %big, %big : i64
  vector.print %low : i64
  vector.print %high : i64
  %square = arith.mulf %x, %x : f32
  %minus = arith.negf %square : f32
  %lost = math.fma %x, %x, %minus : f32
  %bits = arith.bitcast %lost : f32 to i32
  vector.print %bits : i32
  %near = arith.uitofp %big : i64 to f32
  %below = arith.cmpf olt, %x, %near : f32
  vector.print %near : f32
  vector.print %below : i1
  return
}

func.func @control(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a, %b = scf.for %i = %c0 to %n step %c1 iter_args(%p = %c0, %q = %c1) -> (index, index) {
    scf.yield %q, %p : index, index
  }
  %chosen = scf.index_switch %a -> index
  case 1 {
    %total = scf.parallel (%i) = (%c0) to (%n) step (%c1) init (%n) -> index {
      scf.reduce(%i : index) {
      ^bb0(%l: index, %r: index):
        %s = index.add %l, %r
        scf.reduce.return %s : index
      }
    }
    scf.yield %total : index
  }
  default {
    scf.yield %b : index
  }
  vector.print %chosen : index
  return
}

func.func @main() {
  %small = arith.constant -100 : i8
  %big = arith.constant -9007199254740993 : i64
  %x = arith.constant 0.1 : f32
  %n = arith.constant 5 : index
  call @views() : () -> ()
  %numbers = func.constant @numbers : (i8, i64, f32) -> ()
  func.call_indirect %numbers(%small, %big, %x) : (i8, i64, f32) -> ()
  call @control(%n) : (index) -> ()
  return
}
