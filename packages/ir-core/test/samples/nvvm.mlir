llvm.func @registers() {
  %0 = nvvm.read.ptx.sreg.tid.x : i32
  %1 = nvvm.read.ptx.sreg.tid.y {range = array<i32: 0, 32>} : i32
  %2 = nvvm.read.ptx.sreg.tid.z : i32
  %3 = nvvm.read.ptx.sreg.ntid.x : i32
  %4 = nvvm.read.ptx.sreg.ntid.y : i32
  %5 = nvvm.read.ptx.sreg.ntid.z : i32
  %6 = nvvm.read.ptx.sreg.ctaid.x : i32
  %7 = nvvm.read.ptx.sreg.ctaid.y : i32
  %8 = nvvm.read.ptx.sreg.ctaid.z : i32
  %9 = nvvm.read.ptx.sreg.nctaid.x : i32
  %10 = nvvm.read.ptx.sreg.nctaid.y : i32
  %11 = nvvm.read.ptx.sreg.nctaid.z : i32
  llvm.return
}
llvm.func @kernel(%i: i32, %x: f32) attributes {nvvm.kernel, nvvm.maxntid = array<i32: 32, 1, 1>} {
  nvvm.barrier0
  %0 = nvvm.shfl.sync bfly %i, %i, %i, %i : i32 -> i32
  %1 = nvvm.shfl.sync up %i, %x, %i, %i {return_value_and_is_valid} : f32 -> !llvm.struct<(f32, i1)>
  %2 = nvvm.shfl.sync down %i, %x, %i, %i : f32 -> f32
  %3 = nvvm.shfl.sync idx %i, %i, %i, %i : i32 -> i32
  llvm.return
}
