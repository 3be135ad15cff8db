// A memref whose size is known at run time, printed by MLIR's functions and by libc in turn, and freed by libc.
// out: Unranked Memref base@ = ADDRESS rank = 1 offset = 0 sizes = [5] strides = [1] data =
// out: [2,  3,  4,  5,  6]
// out: !3
// status: 5
func.func private @printMemrefI32(memref<*xi32>) attributes {llvm.emit_c_interface}
func.func private @printI64(i64)
func.func private @printNewline()
func.func private @putchar(i32) -> i32
llvm.func @free(!llvm.ptr)

func.func @range(%from: i32, %to: i32) -> memref<?xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %count = llvm.sub %to, %from : i32
  %size = arith.index_cast %count : i32 to index
  %range = memref.alloc(%size) : memref<?xi32>
  scf.for %i = %c0 to %size step %c1 {
    %offset = arith.index_cast %i : index to i32
    %entry = arith.addi %from, %offset : i32
    %unused = arith.addi %from, %offset : i32
    memref.store %entry, %range[%i] : memref<?xi32>
  }
  return %range : memref<?xi32>
}

func.func @main() -> index {
  %two = llvm.mlir.constant(2 : i32) : i32
  %seven = llvm.mlir.constant(7 : i32) : i32
  %range = call @range(%two, %seven) : (i32, i32) -> memref<?xi32>
  %unranked = memref.cast %range : memref<?xi32> to memref<*xi32>
  call @printMemrefI32(%unranked) : (memref<*xi32>) -> ()
  %bang = arith.constant 33 : i32
  call @putchar(%bang) : (i32) -> i32
  %c0 = arith.constant 0 : index
  %size = memref.dim %range, %c0 : memref<?xi32>
  %wide = arith.index_cast %size : index to i64
  %divisor = arith.constant 2 : i64
  %half = arith.ceildivsi %wide, %divisor : i64
  call @printI64(%half) : (i64) -> ()
  call @printNewline() : () -> ()
  %address = memref.extract_aligned_pointer_as_index %range : memref<?xi32> -> index
  %bits = arith.index_cast %address : index to i64
  %pointer = llvm.inttoptr %bits : i64 to !llvm.ptr
  llvm.call @free(%pointer) : (!llvm.ptr) -> ()
  return %size : index
}
