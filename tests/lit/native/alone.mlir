// Nothing but the function and what it needs is lowered, even from a nested module.
// RUN: %slotsmith confirm %s --pipeline cse --entry inner::f | FileCheck %s
// CHECK: @inner::f: agrees: the same on 4 inputs
"acme.unknown"() : () -> ()
module @inner {
  memref.global @g : memref<i32> = dense<3>
  func.func @other(%t: tensor<4xi32>) {
    "acme.op"(%t) : (tensor<4xi32>) -> ()
    return
  }
  func.func private @get() -> i32 {
    %g = memref.get_global @g : memref<i32>
    %v = memref.load %g[] : memref<i32>
    return %v : i32
  }
  func.func @f(%x: i32) -> i32 {
    %v = call @get() : () -> i32
    %y = arith.addi %x, %v : i32
    return %y : i32
  }
}
