#root = #llvm.tbaa_root<id = "C">
#char = #llvm.tbaa_type_desc<id = "char", members = {<#root, 0>}>
#pair = #llvm.tbaa_type_desc<id = "pair", members = {<#char, 0>, <#char, 4>}>
#tag = #llvm.tbaa_tag<base_type = #pair, access_type = #char, offset = 4>
#loop = #llvm.loop_annotation<mustProgress = true, unroll = <count = 4 : i32, disable = false>>
llvm.func @personality(...) -> i32
llvm.func @tuned() vscale_range(1, 16) attributes {
  frame_pointer = #llvm.framePointerKind<"non-leaf">, target_features = #llvm.target_features<["+sse2", "-avx"]>,
  no_nans_fp_math = true, denormal_fp_math = "ieee", function_entry_count = 3 : i64, personality = @personality
} {
  llvm.return
}
llvm.func @exotic(!llvm.ppc_fp128) attributes {memory = #llvm.memory_effects<other = none, argMem = read, inaccessibleMem = none>}
llvm.func @hinted(%p: !llvm.ptr, %c: i1) -> !llvm.struct<(f32, f32)> {
  llvm.br ^head
^head:
  %0 = llvm.load %p {tbaa = [#tag]} : !llvm.ptr -> i8
  llvm.store %0, %p {tbaa = [#tag], alignment = 1} : i8, !llvm.ptr
  llvm.cond_br %c, ^head, ^exit {loop_annotation = #loop}
^exit:
  %1 = llvm.mlir.constant([1.0 : f32, 2.0 : f32]) : !llvm.struct<(f32, f32)>
  %2 = llvm.mlir.constant(1.0 : f16) : i16
  llvm.return %1 : !llvm.struct<(f32, f32)>
}
llvm.func @recursive(!llvm.struct<"node", (i32, array<0 x struct<"node">>)>, !llvm.vec<? x 4 x ptr>)
llvm.func @scalable(%a: vector<[4]xi32>) {
  %0 = llvm.icmp "eq" %a, %a : vector<[4]xi32>
  %1 = llvm.shufflevector %a, %a [0, 0, 0, 0] : vector<[4]xi32>
  %2 = llvm.select %0, %a, %1 : vector<[4]xi1>, vector<[4]xi32>
  llvm.return
}
