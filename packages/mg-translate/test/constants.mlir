// RUN: mg-translate %s -o %t
// RUN: clang-18 -w -x ir -c %t -o /dev/null
// RUN: FileCheck %s < %t

// CHECK: @"a \22name\22\0A" = constant [7 x i8] c"\22\\\0A%s\C3\A9"
llvm.mlir.global constant @"a \"name\"\n"("\"\\\n%sé")

// CHECK: @floats = global [4 x float] [float -0.000000e+00, float 0x3FB99999A0000000, float 0xFFF0000000000000, float 0x7FF4000020000000]
llvm.mlir.global @floats(dense<[-0.0, 0.1, 0xFF800000, 0x7FA00001]> : tensor<4xf32>) : !llvm.array<4 x f32>

// CHECK: @half = global half 0xH3C00
llvm.mlir.global @half(1.0 : f16) : f16

// CHECK: @rows = global [2 x <2 x i1>] [<2 x i1> <i1 true, i1 false>, <2 x i1> <i1 false, i1 true>]
llvm.mlir.global @rows(dense<[[true, false], [false, true]]> : vector<2x2xi1>) : !llvm.array<2 x vector<2xi1>>

// CHECK: @large = private constant [1600 x i8] c"{{(\\00\\00\\00\\00\\00\\00\\F0\\3F)+}}", align 8
llvm.mlir.global private constant @large(dense<1.0> : tensor<2x100xf64>) : !llvm.array<2 x array<100 x f64>>

// CHECK: @zeros = global [100000 x double] zeroinitializer, align 64
llvm.mlir.global @zeros(dense<0.0> : tensor<100000xf64>) {alignment = 64} : !llvm.array<100000 x f64>

// CHECK: @computed = global { ptr, [2 x i64] } { ptr getelementptr (float, ptr @floats, i32 2), [2 x i64] [i64 zeroinitializer, i64 7] }
llvm.mlir.global @computed() : !llvm.struct<(ptr, array<2 x i64>)> {
  %0 = llvm.mlir.zero : !llvm.struct<(ptr, array<2 x i64>)>
  %1 = llvm.mlir.addressof @floats : !llvm.ptr
  %2 = llvm.getelementptr %1[2] : (!llvm.ptr) -> !llvm.ptr, f32
  %3 = llvm.mlir.constant(7 : index) : i64
  %4 = llvm.insertvalue %2, %0[0] : !llvm.struct<(ptr, array<2 x i64>)>
  %5 = llvm.insertvalue %3, %4[1, 1] : !llvm.struct<(ptr, array<2 x i64>)>
  llvm.return %5 : !llvm.struct<(ptr, array<2 x i64>)>
}

// CHECK: @few = global [2 x [2 x i8]] {{\[}}[2 x i8] [i8 0, i8 5], [2 x i8] [i8 7, i8 0]]
llvm.mlir.global @few(sparse<[[1, 0], [0, 1]], [7, 5]> : tensor<2x2xi8>) : !llvm.array<2 x array<2 x i8>>

// CHECK: @pairs = global [2 x { i8, i8 }] [{ i8, i8 } { i8 0, i8 0 }, { i8, i8 } { i8 3, i8 4 }]
llvm.mlir.global @pairs(sparse<[[1]], [(3, 4)]> : tensor<2xcomplex<i8>>) : !llvm.array<2 x struct<(i8, i8)>>

// CHECK: @weights = global [2 x i16] [i16 1, i16 258]
llvm.mlir.global @weights(dense_resource<stored> : tensor<2xi16>) : !llvm.array<2 x i16>
{-# dialect_resources: {builtin: {stored: "0x0200000001000201"}} #-}

// CHECK: declare void @hostile() "x\22 noreturn \22y"
llvm.func @hostile() attributes {passthrough = ["x\" noreturn \"y"]}

// CHECK-NOT: @inner
module {
  func.func private @inner()
}
