func.func @loops(%n: index, %k: i32, %x: f32, %c: i1) {
  scf.for %i = %n to %n step %n {
    scf.for %j = %k to %k step %k : i32 {
    } {note}
  }
  %0:2 = scf.for %i = %k to %k step %k iter_args(%a = %x, %b = %n) -> (f32, index) : i32 {
    scf.yield %a, %b : f32, index
  }
  %1 = scf.for %i = %n to %n step %n iter_args(%a = %x) -> f32 {
    scf.yield %a : f32
  }
  %2:2 = scf.while (%a = %x) : (f32) -> (f32, i32) {
    scf.condition(%c) %a, %k : f32, i32
  } do {
  ^bb0(%a: f32, %b: i32):
    scf.yield %a : f32
  } attributes {note}
  scf.while : () -> () {
    scf.condition(%c)
  } do {
    scf.yield
  }
  return
}

func.func @branches(%n: index, %x: f32, %c: i1) {
  scf.if %c {
  }
  scf.if %c {
    scf.yield
  } else {
  } {note}
  %0 = scf.if %c -> f32 {
    scf.yield %x : f32
  } else {
    scf.yield %x : f32
  }
  scf.index_switch %n
  case 2 {
    scf.yield
  }
  default {
  }
  %1:2 = scf.index_switch %n {note} -> f32, index
  case -1 {
    scf.yield %x, %n : f32, index
  }
  case 5 {
    %y = arith.negf %x : f32
    scf.yield %y, %n : f32, index
  }
  default {
    %y = arith.addf %x, %x : f32
    scf.yield %y, %n : f32, index
  }
  %2 = scf.execute_region -> f32 {
    cf.br ^next
  ^next:
    scf.yield %x : f32
  }
  scf.execute_region {
    scf.yield
  } {note}
  return
}

func.func @parallel(%n: index, %x: f32, %k: i32) {
  scf.parallel (%i, %j) = (%n, %n) to (%n, %n) step (%n, %n) {
  } {note}
  %0:2 = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x, %k) -> (f32, i32) {
    scf.reduce(%x, %k : f32, i32) {
    ^bb0(%a: f32, %b: f32):
      %sum = arith.addf %a, %b : f32
      scf.reduce.return %sum : f32
    }, {
    ^bb0(%a: i32, %b: i32):
      scf.reduce.return %a : i32
    }
  }
  return
}
