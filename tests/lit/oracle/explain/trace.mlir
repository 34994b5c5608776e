// RUN: %slotsmith run --trace %s | FileCheck %s --match-full-lines

// CHECK:      line 14 [0]: affine.store writes 5 to element 0 of the memref.alloca at line 11
// CHECK-NEXT: line 14 [1]: affine.store writes 5 to element 1 of the memref.alloca at line 11
// CHECK-NEXT: line 17 [0, 1]: affine.load reads 5 from element 1 of the memref.alloca at line 11, written by the affine.store at line 14
// CHECK-NEXT: line 19: affine.vector_load reads element 1 of the memref.alloca at line 11, written by the affine.store at line 14
// CHECK-NEXT: line 19: affine.vector_load reads element 2 of the memref.alloca at line 11, which this run has not written
// CHECK-NEXT: [5, poison]

func.func @main() -> vector<2xi32> {
  %m = memref.alloca() : memref<4xi32>
  %five = arith.constant 5 : i32
  affine.for %i = 0 to 2 {
    affine.store %five, %m[%i] : memref<4xi32>
  }
  affine.parallel (%i, %j) = (0, 1) to (1, 2) {
    %v = affine.load %m[%i + %j] : memref<4xi32>
  }
  %r = affine.vector_load %m[1] : memref<4xi32>, vector<2xi32>
  return %r : vector<2xi32>
}
