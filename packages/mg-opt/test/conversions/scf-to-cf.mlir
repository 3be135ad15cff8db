// RUN: mg-opt --convert-scf-to-cf %s > %t
// RUN: FileCheck %s < %t
// RUN: mlir-opt-19 --convert-scf-to-cf %s | diff - %t

// RUN: not grep 'scf\.' %t

func.func private @use(index)

// CHECK-LABEL: @sum_to
// CHECK: cf.br ^bb1(%c1, %c0 : index, index)
// CHECK-NEXT: ^bb1(%1: index, %2: index):
// CHECK-NEXT: arith.cmpi slt, %1, %0
// CHECK: return %2
func.func @sum_to(%n: index) -> index {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %end = arith.addi %n, %one : index
  %total = scf.for %i = %one to %end step %one iter_args(%acc = %zero) -> (index) {
    %next = arith.addi %acc, %i : index
    scf.yield %next : index
  }
  func.return %total : index
}

// CHECK-LABEL: @nested
func.func @nested(%n: index, %c: i1) -> index {
  %0 = scf.while (%a = %n) : (index) -> index {
    %chosen = scf.if %c -> index {
      scf.for %i = %a to %n step %n {
        scf.if %c {
          func.call @use(%i) : (index) -> ()
        }
      }
      scf.yield %n : index
    } else {
      scf.yield %a : index
    }
    scf.condition(%c) %chosen : index
  } do {
  ^bb0(%b: index):
    %next = scf.execute_region -> index {
      cf.cond_br %c, ^early, ^late
    ^early:
      scf.yield %b : index
    ^late:
      scf.yield %n : index
    }
    scf.yield %next : index
  }
  %1 = scf.while (%a = %0) : (index) -> index {
    %next = arith.addi %a, %n : index
    scf.condition(%c) %next : index
  } do {
  ^bb0(%b: index):
    scf.yield %b : index
  }
  return %1 : index
}

// CHECK-LABEL: @parallel
// CHECK-COUNT-2: arith.cmpi slt
// CHECK: arith.muli
func.func @parallel(%n: index, %c: i1) -> index {
  %0 = scf.parallel (%i, %j) = (%n, %n) to (%n, %n) step (%n, %n) init (%n) -> index {
    scf.if %c {
      func.call @use(%i) : (index) -> ()
    }
    scf.reduce(%j : index) {
    ^bb0(%a: index, %b: index):
      %product = arith.muli %a, %b : index
      scf.reduce.return %product : index
    }
  }
  return %0 : index
}
