// RUN: mg-opt --allow-unregistered-dialect --symbol-dce %s > %t
// RUN: FileCheck %s < %t
// RUN: mlir-opt-19 --allow-unregistered-dialect --symbol-dce %s | diff - %t

// RUN: not grep dead_ %t

// CHECK: @table
memref.global "private" @table : memref<f32> = uninitialized
memref.global "private" @dead_table : memref<f32> = uninitialized

// CHECK: @helper
func.func private @helper() {
  %0 = memref.get_global @table : memref<f32>
  return
}

func.func private @dead_ping() {
  %0 = memref.get_global @dead_table : memref<f32>
  call @dead_pong() : () -> ()
  return
}

func.func nested @dead_pong() {
  call @dead_ping() : () -> ()
  return
}

// CHECK: module @inner
// CHECK-NEXT: @named_from_outside
module @inner {
  func.func nested @named_from_outside()
  func.func private @dead_declaration()
}

// CHECK: @main
func.func @main() {
  call @helper() : () -> ()
  "other.op"() {targets = [{first = @inner::@named_from_outside}]} : () -> ()
  return
}
