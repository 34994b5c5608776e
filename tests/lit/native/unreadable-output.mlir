// FIR's verifier takes this call of what is no function, and prints it so that it does not parse.
// REQUIRES: fir
// RUN: %exits 3 %slotsmith confirm %s --pipeline cse | FileCheck %s
// CHECK: not runnable here: MLIR cannot read back the passes' output
func.func @f(%callee: !fir.ref<i32>) {
  "fir.call"(%callee) : (!fir.ref<i32>) -> ()
  return
}
