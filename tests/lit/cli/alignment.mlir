// MLIR's verifier takes any alignment. A program with one that LLVM refuses proves nothing.
// RUN: %exits 3 %slotsmith check %s --pipeline sroa | FileCheck %s
// CHECK: source-ub: the input is invalid: an alignment that is not a power of two
llvm.func @f() {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x !llvm.struct<(i32, i64)> : (i32) -> !llvm.ptr
  llvm.store %one, %slot {alignment = 5 : i64} : i32, !llvm.ptr
  llvm.return
}
