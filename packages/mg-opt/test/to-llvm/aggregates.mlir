// RUN: mg-opt %s --convert-func-to-llvm | FileCheck %s

// CHECK: llvm.func @sizes(!llvm.struct<"_Converted.extent", (array<2 x i64>, f32)>, !llvm.struct<"plain", (i8)>)
func.func private @sizes(!llvm.struct<"extent", (array<2 x index>, f32)>, !llvm.struct<"plain", (i8)>)
