// Structured loops and branches, of scf and affine, and the index dialect.
func.func private @show_integer(i64)

func.func private @show(%i: index) {
  %0 = index.casts %i : index to i64
  call @show_integer(%0) : (i64) -> ()
  return
}

func.func private @structured(%n: index) {
  %c0 = index.constant 0
  %c1 = index.constant 1
  %c2 = index.constant 2
  %c3 = index.constant 3
  %last, %steps = scf.while (%x = %n, %count = %c0) : (index, index) -> (index, index) {
    %goes_on = index.cmp ugt(%x, %c1)
    scf.condition(%goes_on) %x, %count : index, index
  } do {
  ^bb0(%x: index, %count: index):
    %low = index.and %x, %c1
    %is_even = index.cmp eq(%low, %c0)
    %next = scf.if %is_even -> index {
      %half = index.shru %x, %c1
      scf.yield %half : index
    } else {
      %triple = index.mul %x, %c3
      %above = index.add %triple, %c1
      scf.yield %above : index
    }
    %more = index.add %count, %c1
    scf.yield %next, %more : index, index
  }
  call @show(%steps) : (index) -> ()
  %sum = scf.parallel (%i, %j) = (%c0, %c1) to (%n, %c3) step (%c2, %c1) init (%c0) -> index {
    %term = index.mul %i, %j
    scf.reduce(%term : index) {
    ^bb0(%a: index, %b: index):
      %both = index.add %a, %b
      scf.reduce.return %both : index
    }
  }
  call @show(%sum) : (index) -> ()
  scf.for %i = %c0 to %c3 step %c1 {
    %negated = index.sub %i, %n
    %picked = scf.index_switch %i -> index
    case 0 {
      %down = index.floordivs %negated, %c2
      scf.yield %down : index
    }
    case 2 {
      %up = index.ceildivs %negated, %c3
      scf.yield %up : index
    }
    default {
      %bits = index.sizeof
      scf.yield %bits : index
    }
    func.call @show(%picked) : (index) -> ()
  }
  %magnitude = scf.execute_region -> index {
    %less = index.sub %c3, %n
    %is_negative = index.cmp slt(%less, %c0)
    cf.cond_br %is_negative, ^negate, ^done(%less : index)
  ^negate:
    %opposite = index.sub %c0, %less
    cf.br ^done(%opposite : index)
  ^done(%result: index):
    scf.yield %result : index
  }
  call @show(%magnitude) : (index) -> ()
  return
}

!every_other = memref<3xi64, affine_map<(i) -> (i * 2 + 1)>>

func.func private @affine(%n: index) {
  %row = memref.alloca() : memref<8xi64>
  affine.for %i = 0 to 8 {
    %least = affine.min affine_map<(i)[n] -> (i * 3, n)>(%i)[%n]
    %most = affine.max affine_map<(i) -> ((i - 5) floordiv 2, (i - 9) mod 4 - 2)>(%i)
    %chosen = affine.if affine_set<(i)[n] : (i mod 2 == 0, n - i >= 0)>(%i)[%n] -> index {
      affine.yield %least : index
    } else {
      affine.yield %most : index
    }
    %entry = arith.index_cast %chosen : index to i64
    affine.store %entry, %row[%i] : memref<8xi64>
  }
  %pair = affine.vector_load %row[1] : memref<8xi64>, vector<2xi64>
  affine.vector_store %pair, %row[5] : memref<8xi64>, vector<2xi64>
  %total = affine.parallel (%i) = (0) to (8) reduce ("addi") -> i64 {
    %entry = affine.load %row[%i] : memref<8xi64>
    affine.yield %entry : i64
  }
  call @show_integer(%total) : (i64) -> ()
  %view = memref.subview %row[1] [3] [2] : memref<8xi64> to !every_other
  affine.for %i = 0 to 3 {
    %entry = affine.load %view[%i] : !every_other
    func.call @show_integer(%entry) : (i64) -> ()
  }
  return
}

func.func @run() {
  %c7 = index.constant 7
  call @structured(%c7) : (index) -> ()
  call @affine(%c7) : (index) -> ()
  %poison = llvm.mlir.poison : !llvm.struct<(i64, f32)>
  %number = llvm.mlir.constant(12 : i64) : i64
  %filled = llvm.insertvalue %number, %poison[0] : !llvm.struct<(i64, f32)>
  %field = llvm.extractvalue %filled[0] : !llvm.struct<(i64, f32)>
  call @show_integer(%field) : (i64) -> ()
  return
}
