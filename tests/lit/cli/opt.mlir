// RUN: %slotsmith opt %s > %t
// RUN: mlir-opt %s --mem2reg --affine-scalrep | diff -B - %t
// RUN: FileCheck %s --implicit-check-not=alloca < %t
// CHECK: return %arg0
// RUN: %slotsmith opt %s --pipeline cse | grep alloca
// RUN: %exits 3 %slotsmith opt %s --pipeline transform-interpreter

// pipeline: mem2reg,affine-scalrep
func.func @f(%x: i32) -> i32 {
  %m = memref.alloca() : memref<i32>
  affine.store %x, %m[] : memref<i32>
  %v = affine.load %m[] : memref<i32>
  return %v : i32
}
