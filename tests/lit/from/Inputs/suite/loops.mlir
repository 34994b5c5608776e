// RUN: mlir-opt %s --affine-loop-invariant-code-motion | FileCheck %s

func.func @fill(%a: memref<1024xi32>, %b: memref<i32>, %x: i32) {
  affine.for %i = 0 to 3 {
    affine.store %x, %b[] : memref<i32>
    affine.store %x, %a[%i] : memref<1024xi32>
  }
  return
}
