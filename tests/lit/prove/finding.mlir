// A finding of the solver is one like any other. The store is lost for one argument only.
// pipeline: builtin.module(func.func(affine-scalrep))
// RUN: %slotsmith check %s
// RUN: %exits 1 %slotsmith check --prove --prove-time 60s %s | FileCheck %s
// RUN: %exits 1 %slotsmith check --prove-only --prove-time 60s %s | FileCheck %s
// CHECK: @f: miscompile in affine-scalrep
// CHECK: %arg0 = 1234567

// RUN: rm -rf %t && mkdir %t
// RUN: %exits 1 %slotsmith confirm --prove --prove-time 60s %s | FileCheck %s --check-prefix=NATIVE
// NATIVE: confirmed
// RUN: %slotsmith export --prove --prove-time 60s %s %t/bug
// RUN: grep -rq 1234567 %t/bug
// RUN: %slotsmith reduce --jobs 1 --prove --prove-time 60s %s -o %t/small.mlir
// RUN: %exits 1 %slotsmith check --prove %t/small.mlir

func.func @f(%a: i32) -> i1 {
  %m = memref.alloca() : memref<4xi32>
  %zero = arith.constant 0 : i32
  %k = arith.constant 40503 : i32
  %t = arith.constant -1535940351 : i32
  %p = arith.muli %a, %k : i32
  %c = arith.cmpi eq, %p, %t : i32
  %x = arith.extui %c : i1 to i32
  %wide = vector.broadcast %x : i32 to vector<2xi32>
  affine.store %zero, %m[1] : memref<4xi32>
  affine.vector_store %wide, %m[0] : memref<4xi32>, vector<2xi32>
  %l = affine.load %m[1] : memref<4xi32>
  %r = arith.cmpi ne, %l, %zero : i32
  return %r : i1
}
