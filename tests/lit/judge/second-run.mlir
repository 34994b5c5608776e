// cse erases the dead addition, and sees only on its next run that the load is dead too.
// RUN: %slotsmith check %s --pipeline cse --missed | FileCheck %s
// CHECK: @unused: missed in cse: a second run leaves fewer accesses: 0, not 1
// RUN: %slotsmith check %s --pipeline cse,cse --missed | FileCheck %s --check-prefix=TWICE
// TWICE: @unused: ok
func.func @unused(%cell: memref<i32>, %x: i32) {
  %y = memref.load %cell[] : memref<i32>
  %sum = arith.addi %y, %x : i32
  return
}
