// RUN: mg-opt %s $(mgc flags --lower-device) -o %t.ours && FileCheck %s < %t.ours
// RUN: mlir-opt-19 %s $(mgc flags --lower-device) -o %t.theirs && FileCheck %s < %t.theirs
// RUN: mlir-opt-19 %t.ours | diff %t.ours - && mg-opt %t.theirs | diff %t.theirs -
// RUN: mg-opt %t.ours --mg-extract-kernels -o %t.kernels && FileCheck %s --check-prefix=ALONE --implicit-check-not=@main --implicit-check-not=__nv_ < %t.kernels
// RUN: mg-translate %t.kernels | clang-18 -x ir - $(mgc flags --ptx) -o %t.ptx && FileCheck %s --check-prefix=PTX --implicit-check-not=fma --implicit-check-not=.func < %t.ptx
// RUN: mlir-translate-19 --mlir-to-llvmir %t.kernels | clang-18 -x ir - $(mgc flags --ptx) -o - | FileCheck %s --check-prefix=PTX
// RUN: not mg-opt %s --mg-extract-kernels 2>&1 | FileCheck %s --check-prefix=EARLY

// CHECK: llvm.mlir.global internal @__wg_a.b_0() {addr_space = 3 : i32} : !llvm.array<64 x f64>
// CHECK: llvm.func @a.b(%arg0: f64, %arg1: !llvm.ptr, %arg2: !llvm.ptr, %arg3: i64, %arg4: i64, %arg5: i64) attributes {gpu.kernel, gpu.known_block_size = array<i32: 64, 1, 1>, nvvm.kernel, nvvm.maxntid = array<i32: 64, 1, 1>}
// CHECK: %[[TID:.*]] = nvvm.read.ptx.sreg.tid.x
// CHECK: llvm.sext %[[TID]] : i32 to i64
// CHECK: nvvm.read.ptx.sreg.ctaid.y
// CHECK: nvvm.read.ptx.sreg.ntid.z
// CHECK: nvvm.read.ptx.sreg.nctaid.x
// CHECK: llvm.store {{.*}} : f64, !llvm.ptr<3>
// CHECK-NEXT: nvvm.barrier0
// CHECK-COUNT-2: nvvm.shfl.sync  bfly {{.*}} : i32 -> i32
// CHECK: nvvm.shfl.sync  up {{.*}} {return_value_and_is_valid} : i32 -> !llvm.struct<(i32, i1)>
// CHECK: llvm.call @__nv_sqrt(
// CHECK: gpu.launch_func

// ALONE: llvm.func internal @twice({{.*}} attributes {convergent
// ALONE: llvm.func @a_b(
// ALONE: llvm.mlir.addressof @__wg_a_b_0
// ALONE: llvm.intr.sqrt
// ALONE: llvm.func @a_b$1(

// PTX: .target sm_70
// PTX: .entry a_b(
// PTX: .maxntid 64, 1, 1
// PTX: ld.global.f64
// PTX: st.shared.f64
// PTX: bar.sync
// PTX: mul.rn.f64
// PTX: add.rn.f64
// PTX: max.f64
// PTX: st.global.f64
// PTX: .entry a_b$1(

// EARLY: error: 'gpu.func' op is not lowered yet; --convert-gpu-to-nvvm does that
module attributes {gpu.container_module} {
  gpu.module @first {
    func.func private @twice(%x: f64) -> f64 {
      %y = arith.addf %x, %x : f64
      return %y : f64
    }
    gpu.func @a.b(%k: f64, %data: memref<?xf64>) workgroup(%shared: memref<64xf64, #gpu.address_space<workgroup>>)
        kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
      %thread = gpu.thread_id x
      %block = gpu.block_id y
      %threads = gpu.block_dim z
      %blocks = gpu.grid_dim x
      %size = arith.muli %threads, %blocks : index
      %one = arith.constant 1 : i32
      %warp = arith.constant 32 : i32
      %own = memref.load %data[%thread] : memref<?xf64>
      memref.store %own, %shared[%thread] : memref<64xf64, #gpu.address_space<workgroup>>
      gpu.barrier
      %other = memref.load %shared[%block] : memref<64xf64, #gpu.address_space<workgroup>>
      %swapped, %always = gpu.shuffle xor %other, %one, %warp : f64
      %same, %hasNeighbour = gpu.shuffle up %one, %one, %warp : i32
      %product = arith.mulf %swapped, %k : f64
      %sum = arith.addf %product, %own : f64
      %root = math.sqrt %sum : f64
      %larger = arith.maximumf %root, %k : f64
      %result = func.call @twice(%larger) : (f64) -> f64
      scf.if %hasNeighbour {
        memref.store %result, %data[%size] : memref<?xf64>
      }
      gpu.return
    }
  }
  gpu.module @second {
    gpu.func @a_b() kernel {
      gpu.return
    }
  }
  func.func @main(%n: index) {
    gpu.launch_func @second::@a_b blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
}
