// A crash is reported once, with its pass and function, and the rest is still judged.
// RUN: %exits 1 %slotsmith check %s %corpus/clean/mem2reg-slot-of-dynamic-memref.mlir \
// RUN:   | FileCheck %s
// CHECK: @guilty: crash in promote-buffers-to-stack: the pass dies with signal 6 {{.*}} LLVM ERROR
// CHECK: backtrace
// CHECK: mlir::DataLayout::getTypeSizeInBits
// CHECK: @innocent: ok (unchanged): taken alone
// CHECK: dynamic-memref.mlir: {{.*}}: ok
// RUN: %exits 1 %slotsmith opt %s > %t 2> %t.err
// RUN: test ! -s %t && grep -q '@guilty: crash' %t.err

// pipeline: mem2reg,promote-buffers-to-stack
func.func @innocent() {
  call @guilty() : () -> ()
  return
}
func.func @guilty() {
  %m = memref.alloc() : memref<3xmemref<i32>>
  return
}
