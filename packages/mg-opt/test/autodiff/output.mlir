// RUN: mg-opt %s --mg-autodiff | FileCheck %s --implicit-check-not=mg.grad --implicit-check-not=mg.variable

!s = tensor<f64>
!v = tensor<4xf64>

// Nothing is multiplied by one, and nothing is left of a sum that only the grad read.
// CHECK-LABEL: func.func @dot
// CHECK-NEXT: return %arg1
func.func @dot(%a: !v, %b: !v) -> !v {
  %x = mg.variable %a : !v
  %p = mg.mul %x, %b : !v, !v -> !v
  %y = mg.reduce %p {axis = 0 : i64, kind = "sum"} : !v -> tensor<1xf64>
  %dx = mg.grad %y wrt %x : tensor<1xf64> wrt !v
  return %dx : !v
}

// Of two carried values only the one that the way back reads is saved. The slice adds in place, and prints once.
// CHECK-LABEL: func.func @loop
// CHECK: %[[FORWARD:.*]]:{{.}} = scf.for {{.*}} -> (tensor<f64>, tensor<4xf64>)
// CHECK: mg.print
// CHECK: scf.for
// CHECK-NOT: mg.print
// CHECK: mg.slice %[[FORWARD]]#1
// CHECK-NOT: mg.print
// CHECK: %[[OLD:.*]] = mg.slice %[[RUNNING:arg[2-9]]]
// CHECK-NEXT: %[[NEW:.*]] = mg.add %[[OLD]]
// CHECK-NEXT: mg.update %[[RUNNING]][{{.*}}] = %[[NEW]]
func.func @loop(%a: !v) -> !v {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %one = mg.constant dense<1.0> : !s
  %x = mg.variable %a : !v
  %r:2 = scf.for %i = %c0 to %c4 step %c1 iter_args(%product = %one, %total = %one) -> (!s, !s) {
    %part = mg.slice %x[%i] : !v -> tensor<1xf64>
    %element = mg.reshape %part : tensor<1xf64> -> !s
    %p = mg.mul %product, %element : !s, !s -> !s
    %t = mg.add %total, %p : !s, !s -> !s
    mg.print %p : !s
    scf.yield %p, %t : !s, !s
  }
  %dx = mg.grad %r#1 wrt %x : !s wrt !v
  return %dx : !v
}

// Two calls share one pullback, and what is called again does not print.
// CHECK: func.func private @mg.noisy.pullback(
// CHECK-NOT: mg.print
// CHECK: func.func private @mg.noisy.quiet(
// CHECK-NOT: mg.print
// CHECK: func.func private @noisy(
func.func private @noisy(%x: !s) -> !s {
  mg.print %x : !s
  %y = mg.sin %x : !s -> !s
  return %y : !s
}

// CHECK: func.func private @mg.twice.pullback(
// CHECK-NEXT: call @mg.noisy.quiet(
// CHECK-COUNT-2: call @mg.noisy.pullback(
func.func private @twice(%x: !s) -> !s {
  %y = call @noisy(%x) : (!s) -> !s
  %z = call @noisy(%y) : (!s) -> !s
  return %z : !s
}

func.func @calls(%a: !s) -> !s {
  %x = mg.variable %a : !s
  %y = call @twice(%x) : (!s) -> !s
  %dx = mg.grad %y wrt %x : !s wrt !s
  return %dx : !s
}
