llvm.mlir.global internal constant @str("hi\0A\00") {addr_space = 0 : i32}
llvm.mlir.global private unnamed_addr constant @d(dense<[1.0, 2.0]> : tensor<2xf64>) {alignment = 64 : i64, section = "x", dso_local} : !llvm.array<2 x f64>
llvm.mlir.global external hidden thread_local @e() : i32
llvm.mlir.global @k(3 : i32) : i32
llvm.mlir.global weak_odr @r() : !llvm.struct<(i32, ptr)> {
  %0 = llvm.mlir.undef : !llvm.struct<(i32, ptr)>
  %1 = llvm.mlir.addressof @k : !llvm.ptr
  %2 = llvm.insertvalue %1, %0[1] : !llvm.struct<(i32, ptr)>
  llvm.return %2 : !llvm.struct<(i32, ptr)>
}
llvm.func @printf(!llvm.ptr {llvm.noalias}, ...) -> (i32 {llvm.noundef})
llvm.func internal fastcc @v() attributes {passthrough = ["noinline", ["a", "b"]], sym_visibility = "private", no_inline, dso_local, alignment = 16} { llvm.unreachable }
llvm.func hidden local_unnamed_addr @w(!llvm.struct<"node", (ptr<1>, struct<packed (i8, array<2 x vector<4xf32>>)>)>, !llvm.struct<"o", opaque>, !llvm.vec<4 x ptr>)
llvm.func @pure(f64) -> f64 attributes {memory = #llvm.memory_effects<other = none, argMem = read, inaccessibleMem = none>}
llvm.func @f(%a: i32, %x: f64, %p: !llvm.ptr, %v: vector<4xf32>, %m: vector<4xi1>, %c: i1, %n: i64, %iv: vector<4xi32>, %s: f32) -> i32 {
  %0 = llvm.add %a, %a overflow<nsw, nuw> : i32
  %1 = llvm.add %a, %a : i32
  %2 = llvm.sdiv %a, %a {x} : i32
  %3 = llvm.fadd %x, %x {fastmathFlags = #llvm.fastmath<nnan, reassoc, contract>} : f64
  %4 = llvm.fneg %x : f64
  %5 = llvm.icmp "ult" %a, %a : i32
  %6 = llvm.fcmp "_true" %v, %v {fastmathFlags = #llvm.fastmath<fast>} : vector<4xf32>
  %7 = llvm.alloca %a x f64 {alignment = 8 : i64} : (i32) -> !llvm.ptr
  %70 = llvm.alloca inalloca %a x f64 : (i32) -> !llvm.ptr
  %8 = llvm.getelementptr inbounds %p[%a, 1] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i32, f64)>
  %9 = llvm.load volatile %p {alignment = 8 : i64, nontemporal} : !llvm.ptr -> f64
  %90 = llvm.load %p atomic syncscope("x") acquire {alignment = 8 : i64} : !llvm.ptr -> f64
  %91 = llvm.load %p invariant : !llvm.ptr -> f64
  llvm.store %x, %p : f64, !llvm.ptr
  llvm.store volatile %x, %p atomic seq_cst {alignment = 8} : f64, !llvm.ptr
  %10 = llvm.call @printf(%p, %a) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32) -> i32
  llvm.call fastcc tail @v() : () -> ()
  %11 = llvm.call %p(%x) {fastmathFlags = #llvm.fastmath<nnan>} : !llvm.ptr, (f64) -> f64
  %12 = llvm.extractelement %v[%a : i32] : vector<4xf32>
  %13 = llvm.insertelement %12, %v[%n : i64] : vector<4xf32>
  %14 = llvm.shufflevector %v, %v [0, -1, 5] : vector<4xf32>
  %15 = llvm.select %m, %v, %v : vector<4xi1>, vector<4xf32>
  %16 = llvm.sext %a : i32 to i64
  %17 = llvm.intr.sqrt(%x) : (f64) -> f64
  %18 = llvm.intr.maximum(%x, %x) : (f64, f64) -> f64
  %19 = llvm.intr.smax(%a, %a) : (i32, i32) -> i32
  %20 = "llvm.intr.uadd.with.overflow"(%a, %a) : (i32, i32) -> !llvm.struct<(i32, i1)>
  %21 = "llvm.intr.abs"(%a) <{is_int_min_poison = false}> : (i32) -> i32
  %22 = llvm.intr.powi(%x, %a) : (f64, i32) -> f64
  %23 = llvm.intr.fmuladd(%x, %x, %x) : (f64, f64, f64) -> f64
  "llvm.intr.memcpy"(%p, %p, %n) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  %24 = llvm.intr.stacksave : !llvm.ptr
  llvm.intr.stackrestore %24 : !llvm.ptr
  %25 = llvm.intr.masked.load %p, %m, %v {alignment = 4 : i32} : (!llvm.ptr, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
  %250 = llvm.intr.masked.load %p, %m {alignment = 4 : i32} : (!llvm.ptr, vector<4xi1>) -> vector<4xf32>
  llvm.intr.masked.store %v, %p, %m {alignment = 4 : i32} : vector<4xf32>, vector<4xi1> into !llvm.ptr
  %26 = "llvm.intr.vector.reduce.add"(%iv) : (vector<4xi32>) -> i32
  %27 = "llvm.intr.vector.reduce.fadd"(%s, %v) <{fastmathFlags = #llvm.fastmath<reassoc>}> : (f32, vector<4xf32>) -> f32
  %28 = llvm.intr.vector.reduce.fmax(%v) : (vector<4xf32>) -> f32
  "llvm.intr.prefetch"(%p) <{cache = 1 : i32, hint = 3 : i32, rw = 0 : i32}> : (!llvm.ptr) -> ()
  %29 = llvm.mlir.constant(dense<1.0> : vector<4xf32>) : vector<4xf32>
  %30 = llvm.mlir.constant(true) : i1
  %31 = llvm.mlir.zero : !llvm.ptr
  %32 = llvm.mlir.poison : i32
  %33 = llvm.mlir.constant("ab") : !llvm.array<2 x i8>
  %34 = llvm.mlir.undef : !llvm.array<2 x struct<(i32)>>
  %35 = llvm.extractvalue %34[1, 0] : !llvm.array<2 x struct<(i32)>>
  %36 = llvm.intr.ctpop(%a) : (i32) -> i32
  %37 = llvm.freeze %a : i32
  %38 = llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr<1>
  %r0 = llvm.sub %a, %a : i32
  %r1 = llvm.mul %a, %a : i32
  %r2 = llvm.shl %a, %a : i32
  %r3 = llvm.udiv %a, %a : i32
  %r4 = llvm.srem %a, %a : i32
  %r5 = llvm.urem %a, %a : i32
  %r6 = llvm.and %a, %a : i32
  %r7 = llvm.or %a, %a : i32
  %r8 = llvm.xor %a, %a : i32
  %r9 = llvm.lshr %a, %a : i32
  %r10 = llvm.ashr %a, %a : i32
  %r11 = llvm.fsub %v, %v : vector<4xf32>
  %r12 = llvm.fmul %v, %v : vector<4xf32>
  %r13 = llvm.fdiv %v, %v : vector<4xf32>
  %r14 = llvm.frem %v, %v : vector<4xf32>
  %r15 = llvm.bitcast %x : f64 to vector<2xi32>
  %r16 = llvm.trunc %n : i64 to i8
  %r17 = llvm.zext %m : vector<4xi1> to vector<4xi32>
  %r18 = llvm.fpext %s : f32 to f64
  %r19 = llvm.fptrunc %x : f64 to f16
  %r20 = llvm.sitofp %a : i32 to f32
  %r21 = llvm.uitofp %a : i32 to f64
  %r22 = llvm.fptosi %x : f64 to i32
  %r23 = llvm.fptoui %x : f64 to i64
  %r24 = llvm.ptrtoint %p : !llvm.ptr to i64
  %r25 = llvm.inttoptr %n : i64 to !llvm.ptr
  %r26 = llvm.intr.fabs(%x) : (f64) -> f64
  %r27 = llvm.intr.ceil(%x) : (f64) -> f64
  %r28 = llvm.intr.floor(%x) : (f64) -> f64
  %r29 = llvm.intr.trunc(%x) : (f64) -> f64
  %r30 = llvm.intr.round(%x) : (f64) -> f64
  %r31 = llvm.intr.roundeven(%x) : (f64) -> f64
  %r32 = llvm.intr.exp(%x) : (f64) -> f64
  %r33 = llvm.intr.exp2(%x) : (f64) -> f64
  %r34 = llvm.intr.log(%x) : (f64) -> f64
  %r35 = llvm.intr.log2(%x) : (f64) -> f64
  %r36 = llvm.intr.log10(%x) : (f64) -> f64
  %r37 = llvm.intr.sin(%x) : (f64) -> f64
  %r38 = llvm.intr.cos(%x) : (f64) -> f64
  %r39 = llvm.intr.copysign(%s, %s) : (f32, f32) -> f32
  %r40 = llvm.intr.pow(%s, %s) : (f32, f32) -> f32
  %r41 = llvm.intr.minimum(%s, %s) : (f32, f32) -> f32
  %r42 = llvm.intr.maxnum(%s, %s) : (f32, f32) -> f32
  %r43 = llvm.intr.minnum(%s, %s) : (f32, f32) -> f32
  %r44 = llvm.intr.fma(%s, %s, %s) {fastmathFlags = #llvm.fastmath<contract>} : (f32, f32, f32) -> f32
  %r45 = llvm.intr.smin(%a, %a) : (i32, i32) -> i32
  %r46 = llvm.intr.umax(%a, %a) : (i32, i32) -> i32
  %r47 = llvm.intr.umin(%a, %a) : (i32, i32) -> i32
  %r48 = "llvm.intr.ctlz"(%a) <{is_zero_poison = true}> : (i32) -> i32
  %r49 = "llvm.intr.cttz"(%a) <{is_zero_poison = true}> : (i32) -> i32
  %r50 = "llvm.intr.sadd.with.overflow"(%a, %a) : (i32, i32) -> !llvm.struct<(i32, i1)>
  %r51 = "llvm.intr.ssub.with.overflow"(%a, %a) : (i32, i32) -> !llvm.struct<(i32, i1)>
  %r52 = "llvm.intr.usub.with.overflow"(%a, %a) : (i32, i32) -> !llvm.struct<(i32, i1)>
  %r53 = "llvm.intr.smul.with.overflow"(%a, %a) : (i32, i32) -> !llvm.struct<(i32, i1)>
  %r54 = "llvm.intr.umul.with.overflow"(%a, %a) : (i32, i32) -> !llvm.struct<(i32, i1)>
  %r55 = "llvm.intr.vector.reduce.mul"(%iv) : (vector<4xi32>) -> i32
  %r56 = "llvm.intr.vector.reduce.and"(%iv) : (vector<4xi32>) -> i32
  %r57 = "llvm.intr.vector.reduce.or"(%iv) : (vector<4xi32>) -> i32
  %r58 = "llvm.intr.vector.reduce.xor"(%iv) : (vector<4xi32>) -> i32
  %r59 = "llvm.intr.vector.reduce.smax"(%iv) : (vector<4xi32>) -> i32
  %r60 = "llvm.intr.vector.reduce.smin"(%iv) : (vector<4xi32>) -> i32
  %r61 = "llvm.intr.vector.reduce.umax"(%iv) : (vector<4xi32>) -> i32
  %r62 = "llvm.intr.vector.reduce.umin"(%iv) : (vector<4xi32>) -> i32
  %r63 = llvm.intr.vector.reduce.fmin(%v) : (vector<4xf32>) -> f32
  %r64 = llvm.intr.vector.reduce.fmaximum(%v) : (vector<4xf32>) -> f32
  %r65 = llvm.intr.vector.reduce.fminimum(%v) : (vector<4xf32>) -> f32
  %r66 = "llvm.intr.vector.reduce.fmul"(%s, %v) : (f32, vector<4xf32>) -> f32
  "llvm.intr.memmove"(%p, %p, %a) <{isVolatile = true}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
  "llvm.intr.memset"(%p, %r16, %n) <{isVolatile = false}> : (!llvm.ptr, i8, i64) -> ()
  llvm.cond_br %c weights([1, 2]), ^a(%a : i32), ^a(%0 : i32)
^a(%z: i32):
  llvm.switch %z : i32, ^b [ -2: ^a(%1 : i32), 4: ^c ]
^b:
  llvm.switch %z : i32, ^a(%z : i32) []
^c:
  llvm.br ^d(%z, %x : i32, f64)
^d(%y: i32, %u: f64):
  llvm.return %y : i32
}
