// RUN: mg-translate %s | FileCheck %s

// CHECK-LABEL: define i32 @two_edges(i1 %0, i32 %1) {
// CHECK-NEXT: br i1 %0, label %4, label %3
// CHECK: 3:
// CHECK-NEXT: br label %4
// CHECK: 4:
// CHECK-NEXT: %5 = phi i32 [ 7, %3 ], [ %1, %2 ]
// CHECK-NEXT: ret i32 %5
// CHECK-NEXT: }
llvm.func @two_edges(%c: i1, %a: i32) -> i32 {
  %0 = llvm.mlir.constant(7 : i32) : i32
  llvm.cond_br %c, ^join(%a : i32), ^join(%0 : i32)
^join(%1: i32):
  llvm.return %1 : i32
^unreachable(%2: i32):
  llvm.br ^join(%2 : i32)
}
