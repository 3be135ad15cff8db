// RUN: mg-opt --convert-scf-to-cf %s | FileCheck %s

// The two cases are equal in their low 32 bits.
// CHECK: %[[FLAG:.*]] = arith.index_cast %arg0 : index to i64
// CHECK-NEXT: cf.switch %[[FLAG]] : i64, [
// CHECK-NEXT: default: ^bb3,
// CHECK-NEXT: 2: ^bb1,
// CHECK-NEXT: 4294967298: ^bb2
// CHECK: cf.br ^bb4(%arg1 : f32)
// CHECK: cf.br ^bb4(%arg2 : f32)
// CHECK: cf.br ^bb4(%arg3 : f32)
func.func @wide_cases(%n: index, %x: f32, %y: f32, %z: f32) -> f32 {
  %0 = scf.index_switch %n -> f32
  case 2 {
    scf.yield %x : f32
  }
  case 4294967298 {
    scf.yield %y : f32
  }
  default {
    scf.yield %z : f32
  }
  return %0 : f32
}
