// RUN: mgc run -O0 %s --print json | FileCheck %s
// RUN: mgc run -O2 %s --print json | FileCheck %s
// RUN: mg-opt -O2 %s | FileCheck %s --check-prefix=PLAN

!row = tensor<?xf64>
!one = tensor<1xf64>
!number = tensor<f64>

// No trip allocates, and changing one element copies nothing.
// PLAN-LABEL: func.func @count_up(
// PLAN: scf.for
// PLAN-NOT: memref.alloc(
// PLAN-NOT: memref.copy
// PLAN: return
func.func @count_up(%start: !row, %trips: index) -> !row {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %end = scf.for %i = %c0 to %trips step %c1 iter_args(%x = %start) -> !row {
    %number = mg.from_index %i
    %part = mg.broadcast %number : !number -> !one
    %odd = arith.index_cast %i : index to i1
    %changed = scf.if %odd -> !row {
      %0 = mg.update %x[%i] = %part : !row, !one -> !row
      scf.yield %0 : !row
    } else {
      scf.yield %x : !row
    }
    %sums = mg.cumsum %changed {axis = 0 : i64} : !row -> !row
    %next = mg.sub %sums, %changed : !row, !row -> !row
    scf.yield %next : !row
  }
  return %end : !row
}

func.func @swap(%a: !row, %b: !row, %limit: !number) -> (!row, !row) {
  %zero = mg.constant dense<0.0> : !number
  %end:3 = scf.while (%x = %a, %y = %b, %n = %zero) : (!row, !row, !number) -> (!row, !row, !number) {
    %less = mg.lt %n, %limit : !number, !number -> !number
    %goes_on = mg.is_true %less
    scf.condition(%goes_on) %x, %y, %n : !row, !row, !number
  } do {
  ^trip(%x: !row, %y: !row, %n: !number):
    %next = mg.scalar %n {op = "add", value = 1.0 : f64} : !number -> !number
    scf.yield %y, %x, %next : !row, !row, !number
  }
  return %end#0, %end#1 : !row, !row
}

func.func @main() {
  %c4 = arith.constant 4 : index
  %three = mg.constant dense<3.0> : !number
  %given = mg.constant dense<[2.0, 0x7FF8000000000000, 1.0, 2.0, -1.0]> : tensor<5xf64>
  %keys = tensor.cast %given : tensor<5xf64> to !row
  %order = mg.argsort %keys : !row -> !row
  // CHECK: [4, 2, 0, 3, 1]
  mg.print %order : !row
  %counted = call @count_up(%order, %c4) : (!row, index) -> !row
  // CHECK-NEXT: [0, 0, 0, 0, 3]
  mg.print %counted : !row
  %swapped:2 = call @swap(%order, %keys, %three) : (!row, !row, !number) -> (!row, !row)
  %sorted = mg.take %swapped#0[%swapped#1] : !row, !row -> !row
  // CHECK-NEXT: [-1, 1, 2, 2, "nan"]
  mg.print %sorted : !row
  %best = mg.reduce %keys {axis = 0 : i64, kind = "argmin"} : !row -> !one
  // CHECK-NEXT: [1]
  mg.print %best : !one
  return
}
