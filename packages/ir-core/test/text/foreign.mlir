#csr = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
#file = #llvm.di_file<"a.c" in "/src">
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C, file = #file, isOptimized = true, emissionKind = Full>
#int = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int">
#scope = #llvm.di_subprogram<id = distinct[1]<>, compileUnit = #unit, scope = #file, name = "f", file = #file, subprogramFlags = Definition, type = #llvm.di_subroutine_type<types = #int>>
#variable = #llvm.di_local_variable<scope = #scope, name = "v", type = #int>
#domain = #llvm.alias_scope_domain<id = distinct[2]<>>
#noalias = #llvm.alias_scope<id = distinct[3]<>, domain = #domain>
#loop = #llvm.loop_annotation<unroll = <disable = true>, startLoc = loc(fused<#scope>["a.c":1:1])>
llvm.comdat @any { llvm.comdat_selector @one any }
llvm.mlir.global internal @blob(dense_resource<__elided__> : tensor<2xi32>) : !llvm.array<2 x i32>
llvm.func @debugged(%p: !llvm.ptr, %m: !llvm.x86_mmx, %v: !llvm.vec<? x 4 x ptr>, %q: f128) -> !llvm.x86_mmx comdat(@any::@one) attributes {frame_pointer = #llvm.framePointerKind<all>} {
  %0 = llvm.load %p {alias_scopes = [#noalias]} : !llvm.ptr -> i32
  llvm.intr.dbg.value #variable = %0 : i32
  llvm.store %m, %p : !llvm.x86_mmx, !llvm.ptr
  %1 = llvm.fadd %q, %q : f128
  %2 = llvm.mlir.constant([1.0 : f32, 2.0 : f32]) : !llvm.struct<(f32, f32)>
  llvm.br ^next {loop_annotation = #loop}
^next:
  llvm.return %m : !llvm.x86_mmx
} loc(fused<#scope>["a.c":1:1])
func.func @structured(%a: tensor<4x4xf32, #csr>, %x: tensor<4xf32>, %i: index) -> tensor<4xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"], doc = "sum", extra = affine_map<(i) -> (i + 1)>}
      ins(%a : tensor<4x4xf32, #csr>) outs(%x : tensor<4xf32>) {
  ^bb0(%e: f32, %s: f32):
    %t = arith.addf %e, %s : f32
    linalg.yield %t : f32
  } -> tensor<4xf32>
  %c = complex.constant [1.0, 2.0] : complex<f64>
  %k = arith.constant dense<(1.0, 2.0)> : tensor<2xcomplex<f32>>
  %q = tensor.empty() : tensor<4x!quant.uniform<i8:f32, 0.5:3>>
  %n = scf.index_switch %i -> index case 1 { scf.yield %i : index } default { scf.yield %i : index }
  %token = async.execute { async.yield }
  scf.forall (%j) in (4) { %y = affine.apply affine_map<(d) -> (d * 2)>(%j) }
  return %r : tensor<4xf32>
}
module attributes {gpu.container_module, dlti.dl_spec = #dlti.dl_spec<#dlti.dl_entry<index, 32 : i32>>} {
  gpu.module @kernels [#nvvm.target<chip = "sm_80">] {
    memref.global "private" @shared : memref<4xf32, #gpu.address_space<workgroup>>
    func.func private @helper()
    gpu.func @kernel(%n: index) kernel {
      %s = memref.get_global @shared : memref<4xf32, #gpu.address_space<workgroup>>
      affine.for %i = 0 to 4 { func.call @helper() : () -> () }
      gpu.return
    }
  }
}
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
  spirv.GlobalVariable @v : !spirv.ptr<!spirv.struct<(!spirv.array<4 x f32, stride=4> [0])>, StorageBuffer>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%root: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.op<"linalg.generic">
    transform.yield
  }
}
func.func private @largest() attributes {how = #gpu<all_reduce_op maxsi>, along = #gpu<dim y>}
