// The llvm dialect alone: structs, globals, strings, casts and libc.
// out: point 3 has weight 2.50
// out: 255 -1 7 calls
llvm.mlir.global internal constant @point("point %d has weight %.2f\0A\00")
llvm.mlir.global internal constant @casts("%d %d %ld calls\0A\00")
llvm.mlir.global internal @calls() : i64 {
  %0 = llvm.mlir.constant(2 : i64) : i64
  %1 = llvm.mlir.constant(3 : i64) : i64
  %2 = llvm.mul %0, %1 : i64
  llvm.return %2 : i64
}
llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)

!point = !llvm.struct<"Point", (i32, f32)>

llvm.func @main() {
  %bytes = llvm.mlir.constant(8 : i64) : i64
  %heap = llvm.call @malloc(%bytes) : (i64) -> !llvm.ptr
  %three = llvm.mlir.constant(3 : i32) : i32
  %weight = llvm.mlir.constant(2.5 : f32) : f32
  %field = llvm.getelementptr %heap[0, 1] : (!llvm.ptr) -> !llvm.ptr, !point
  llvm.store %three, %heap : i32, !llvm.ptr
  llvm.store %weight, %field : f32, !llvm.ptr
  %whole = llvm.load %heap : !llvm.ptr -> !point
  llvm.call @free(%heap) : (!llvm.ptr) -> ()
  %id = llvm.extractvalue %whole[0] : !point
  %narrow = llvm.extractvalue %whole[1] : !point
  %wide = llvm.fpext %narrow : f32 to f64
  %format = llvm.mlir.addressof @point : !llvm.ptr
  llvm.call @printf(%format, %id, %wide) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32, f64) -> i32

  %byte = llvm.mlir.constant(-1 : i8) : i8
  %unsigned = llvm.zext %byte : i8 to i32
  %signed = llvm.sext %byte : i8 to i32
  %counter = llvm.mlir.addressof @calls : !llvm.ptr
  %before = llvm.load %counter : !llvm.ptr -> i64
  %one = llvm.mlir.constant(1 : i64) : i64
  %after = llvm.add %before, %one : i64
  %casts = llvm.mlir.addressof @casts : !llvm.ptr
  llvm.call @printf(%casts, %unsigned, %signed, %after) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32, i32, i64) -> i32
  llvm.return
}
