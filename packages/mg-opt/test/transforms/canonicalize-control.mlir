// RUN: mg-opt --canonicalize %s > %t
// RUN: FileCheck %s < %t
// RUN: mlir-opt-19 --canonicalize %s | diff - %t

func.func private @use(index)

// CHECK-LABEL: @no_trips_and_one
// CHECK-NOT: scf.for
// CHECK: call @use(%c2)
// CHECK-NEXT: return %arg0
func.func @no_trips_and_one(%x: index) -> index {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %0 = scf.for %i = %c3 to %c2 step %c2 iter_args(%a = %x) -> index {
    func.call @use(%a) : (index) -> ()
    scf.yield %i : index
  }
  scf.for %i = %c2 to %c3 step %c2 {
    func.call @use(%i) : (index) -> ()
  }
  return %0 : index
}

// CHECK-LABEL: @idle_iter_args
// CHECK: iter_args(%arg3 = %arg1) -> (index)
// CHECK: return %arg0, %0
func.func @idle_iter_args(%n: index, %x: index) -> (index, index) {
  %0:2 = scf.for %i = %x to %n step %n iter_args(%same = %n, %sum = %x) -> (index, index) {
    %next = arith.addi %sum, %same : index
    scf.yield %same, %next : index, index
  }
  return %0#0, %0#1 : index, index
}

// CHECK-LABEL: @branches
// CHECK: arith.select %arg0, %arg1, %arg2
// CHECK: scf.if %arg0 {
// CHECK-NOT: else
func.func @branches(%c: i1, %x: index, %y: index) -> index {
  %false = arith.constant false
  scf.if %false {
    func.call @use(%x) : (index) -> ()
  }
  %0:2 = scf.if %c -> (index, index) {
    func.call @use(%y) : (index) -> ()
    scf.yield %x, %x : index, index
  } else {
    scf.yield %y, %y : index, index
  }
  return %0#0 : index
}

// CHECK-LABEL: @known_case
// CHECK-NEXT: return %arg1
func.func @known_case(%x: index, %y: index) -> index {
  %c5 = arith.constant 5 : index
  %0 = scf.index_switch %c5 -> index
  case 5 {
    %inner = scf.execute_region -> index {
      scf.yield %y : index
    }
    scf.yield %inner : index
  }
  default {
    scf.yield %x : index
  }
  return %0 : index
}

// CHECK-LABEL: @straight_line
// CHECK-NEXT: call @use(%arg0)
// CHECK-NEXT: return
func.func @straight_line(%x: index, %y: index) {
  %true = arith.constant true
  %c7 = arith.constant 7 : i32
  cf.assert %true, "holds"
  cf.cond_br %true, ^taken(%x : index), ^skipped
^skipped:
  func.call @use(%y) : (index) -> ()
  cf.br ^taken(%y : index)
^taken(%z: index):
  func.call @use(%z) : (index) -> ()
  cf.switch %c7 : i32, [ default: ^skipped, 7: ^end ]
^end:
  return
}

// CHECK-LABEL: @dead_counter
// CHECK-NOT: arith.addi
// CHECK: ^bb1:
func.func @dead_counter(%x: index, %c: i1) {
  cf.br ^loop(%x : index)
^loop(%count: index):
  func.call @use(%x) : (index) -> ()
  %next = arith.addi %count, %x : index
  cf.cond_br %c, ^loop(%next : index), ^end
^end:
  return
}

// CHECK-LABEL: @diamond
// CHECK-NEXT: arith.select %arg0, %arg1, %arg2
func.func @diamond(%c: i1, %x: index, %y: index) -> index {
  cf.cond_br %c, ^left, ^right
^left:
  cf.br ^join(%x : index)
^right:
  cf.br ^join(%y : index)
^join(%z: index):
  return %z : index
}
