// RUN: mg-opt %s --mg-lower-assert-to-stderr -o %t.mlir
// RUN: (mgc run %t.mlir 2>&1 >/dev/null; echo "status $?") | FileCheck %s

func.func @main() {
  %true = arith.constant true
  %false = arith.constant false
  // CHECK-NOT: holds
  cf.assert %true, "holds"
  // CHECK: assert-to-stderr.mlir:[[@LINE+2]]:3: error: 100% "wrong"
  // CHECK: status 134
  cf.assert %false, "100% \"wrong\""
  return
}
