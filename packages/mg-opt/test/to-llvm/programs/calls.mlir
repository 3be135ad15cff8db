// Branches, and the ways of calling a function.
func.func private @show_integer(i64)
func.func private @show_float(f64)
func.func private @call_back(!llvm.ptr, i64)
func.func private @drop_first(memref<?xf64>) -> memref<?xf64> attributes {llvm.emit_c_interface}

func.func private @classify(%n: i64) attributes {llvm.linkage = #llvm.linkage<internal>, passthrough = ["noinline"]} {
  %c0 = arith.constant 0 : index
  %i = arith.index_cast %n : i64 to index
  cf.switch %n : i64, [default: ^sign, -1: ^show(%c0 : index), 2: ^show(%i : index)]
^sign:
  %twice = arith.addi %i, %i : index
  %negated = arith.subi %c0, %i : index
  %negative = arith.cmpi slt, %i, %c0 : index
  cf.cond_br %negative, ^show(%negated : index), ^show(%twice : index)
^show(%result: index):
  %0 = arith.index_cast %result : index to i64
  call @show_integer(%0) : (i64) -> ()
  return
}

func.func private @second(%m: memref<3xf64>) -> (f64, memref<3xf64>) attributes {llvm.bareptr} {
  %x = affine.load %m[1] : memref<3xf64>
  return %x, %m : f64, memref<3xf64>
}

// C calls this one.
func.func @first_and_rest(%m: memref<?xf64>) -> (f64, memref<?xf64>) attributes {llvm.emit_c_interface} {
  %x = affine.load %m[0] : memref<?xf64>
  %rest = call @drop_first(%m) : (memref<?xf64>) -> memref<?xf64>
  return %x, %rest : f64, memref<?xf64>
}

func.func private @call_first_and_rest()

func.func @run() {
  %f = func.constant @classify : (i64) -> ()
  affine.for %i = -3 to 4 {
    %n = arith.index_cast %i : index to i64
    func.call_indirect %f(%n) : (i64) -> ()
  }
  %pointer = builtin.unrealized_conversion_cast %f : (i64) -> () to !llvm.ptr
  %c21 = arith.constant 21 : i64
  call @call_back(%pointer, %c21) : (!llvm.ptr, i64) -> ()

  %m = memref.alloca() : memref<3xf64>
  %x = arith.constant 1.5 : f64
  affine.store %x, %m[1] : memref<3xf64>
  %descriptor = builtin.unrealized_conversion_cast %m : memref<3xf64> to !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)> : (i32) -> !llvm.ptr
  llvm.store %descriptor, %slot : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>, !llvm.ptr
  %loaded = llvm.load %slot : !llvm.ptr -> !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  %again = builtin.unrealized_conversion_cast %loaded : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)> to memref<3xf64>
  %y, %same = call @second(%again) : (memref<3xf64>) -> (f64, memref<3xf64>)
  %z = affine.load %same[1] : memref<3xf64>
  %equal = arith.cmpf oeq, %y, %z : f64
  cf.assert %equal, "a bare pointer loses nothing"
  %positive = arith.cmpf oeq, %y, %x : f64
  cf.assert %positive, "nor does a descriptor"
  call @show_float(%z) : (f64) -> ()
  call @call_first_and_rest() : () -> ()
  return
}
