// Memory from libc that a memref takes over, a call into the C file beside this one, and a main that returns a float.
// out: 0.761594
// out: 1.52319
func.func private @squares(index) -> memref<?xf32> attributes {llvm.emit_c_interface}
func.func private @printF32(f32)
func.func private @printNewline()

func.func private @show(%x: f32) {
  call @printF32(%x) : (f32) -> ()
  call @printNewline() : () -> ()
  return
}

func.func @main() -> f32 {
  %c1 = arith.constant 1 : index
  %c99 = arith.constant 99 : index
  %squares = call @squares(%c99) : (index) -> memref<?xf32>
  %one = memref.load %squares[%c1] : memref<?xf32>
  %pair = vector.load %squares[%c1] : memref<?xf32>, vector<2xf32>
  memref.dealloc %squares : memref<?xf32>
  // MLIR 21 makes intrinsics of these, which clang 18 does not know.
  %tanh = math.tanh %one : f32
  call @show(%tanh) : (f32) -> ()
  %angles = math.atan2 %pair, %pair : vector<2xf32>
  %slopes = math.tan %angles : vector<2xf32>
  %sum = vector.reduction <add>, %slopes : vector<2xf32> into f32
  %product = arith.mulf %sum, %tanh : f32
  call @show(%product) : (f32) -> ()
  return %product : f32
}
