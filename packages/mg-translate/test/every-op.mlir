// clang accepts what we make of the sample that has every op of the dialect.
// RUN: mg-translate %S/../../ir-core/test/samples/llvm.mlir -o %t
// RUN: clang-18 -w -x ir -c -emit-llvm %t -o /dev/null
// RUN: FileCheck %s --implicit-check-not=target < %t

// CHECK: @e = external hidden thread_local global i32
// CHECK: @r = weak_odr global { i32, ptr } { i32 undef, ptr @k }
// CHECK: declare noundef i32 @printf(ptr noalias, ...)
// CHECK: define internal dso_local fastcc void @v() {{.*}}noinline "a"="b" align 16 {
// CHECK: declare double @pure(double) memory(none, argmem: read, inaccessiblemem: none)
// CHECK: add nsw nuw i32 %0, %0
// CHECK: fadd nnan contract reassoc double %1, %1
// CHECK: load volatile double, ptr %2, align 8, !nontemporal !0
// CHECK: call i32 (ptr, ...) @printf(ptr %2, i32 %0)
// CHECK: call <4 x float> @llvm.masked.load.v4f32.p0(ptr %2, i32 4, <4 x i1> %4, <4 x float> poison)
// CHECK: call void @llvm.prefetch.p0(ptr %2, i32 0, i32 3, i32 1)
// CHECK: declare double @llvm.powi.f64.i32(double, i32)
