// RUN: %slotsmith check %s --pipeline mem2reg --baseline-opt %S/Inputs/better-opt.sh | FileCheck %s
// RUN: cd %S && %slotsmith check %s --pipeline mem2reg --baseline-opt Inputs/better-opt.sh | FileCheck %s
// CHECK: @parts: missed in mem2reg: the baseline tool leaves fewer accesses: 0, not 2

// RUN: %slotsmith check %s --pipeline mem2reg --baseline-opt mlir-opt | FileCheck %s --check-prefix=OK
// RUN: %slotsmith check %s --pipeline mem2reg --baseline-opt %S/Inputs/wrong-opt.sh | FileCheck %s --check-prefix=OK
// NOTICE: not compared with the baseline
// OK: @parts: ok

// RUN: %slotsmith check %s --pipeline promote-views --baseline-opt mlir-opt 2>&1 | FileCheck %s --check-prefixes=NOTICE,OK
// RUN: %slotsmith check %s --pipeline mem2reg --baseline-opt false 2>&1 | FileCheck %s --check-prefixes=NOTICE,OK
// RUN: %slotsmith check %s --pipeline mem2reg --baseline-opt true 2>&1 | FileCheck %s --check-prefixes=NOTICE,OK
// RUN: %slotsmith check %s --pipeline mem2reg --baseline-opt echo 2>&1 | FileCheck %s --check-prefixes=NOTICE,OK
// RUN: %exits 2 %slotsmith check %s --pipeline mem2reg --baseline-opt %t.absent 2>&1 | FileCheck %s --check-prefix=ABSENT
// ABSENT: cannot run {{.*}}.absent: No such file or directory
func.func @parts(%x: i32) -> i32 {
  %c1 = arith.constant 1 : index
  %slot = memref.alloca() : memref<2xi32>
  memref.store %x, %slot[%c1] : memref<2xi32>
  %y = memref.load %slot[%c1] : memref<2xi32>
  return %y : i32
}
