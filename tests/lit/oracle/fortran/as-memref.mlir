// The affine promotion sees an array through a memref.
// REQUIRES: fir
// RUN: %slotsmith run %s --arg '[5,6,7]' | FileCheck %s --match-full-lines
// CHECK: 3
// CHECK-NEXT: 7
// CHECK-NEXT: 5
func.func @f(%a: !fir.ref<!fir.array<3xi32>>) -> (index, i32, i32) {
  %c0 = arith.constant 0 : index
  %m = fir.convert %a : (!fir.ref<!fir.array<3xi32>>) -> memref<?xi32>
  %size = memref.dim %m, %c0 : memref<?xi32>
  %last = affine.load %m[2] : memref<?xi32>
  %back = fir.convert %m : (memref<?xi32>) -> !fir.ref<i32>
  %first = fir.load %back : !fir.ref<i32>
  return %size, %last, %first : index, i32, i32
}
