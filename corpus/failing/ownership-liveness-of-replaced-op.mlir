// pipeline: builtin.module(ownership-based-buffer-deallocation)
// verdict: crash
// fails on: 22, asserting
// passes on: torch, heir, iree
// likely cause: inferred from behaviour: liveness is computed before ops get their extra results, so a result that lives across blocks is read after it was freed.
// needs: the reuse of freed memory
// confirm: confirmed
// found by: generator
// signature: ownership-based-buffer-deallocation|crash|a result that lives across blocks
// rule 10: in *buffer-deallocation*; says getMemrefsToRetain
// rule 20: in *buffer-deallocation*; has control flow; says operand is unlinked
// rule 40: in *buffer-deallocation*; lacks an unreachable block; spells = (scf|affine)\.[a-z_]+ .*-> \(?memref|-> \([^)]*memref; spells \^bb[1-9]
// rule 46: in *buffer-deallocation*; lacks an unreachable block; says getLiveMemrefsIn
// signature: ownership-based-buffer-deallocation|miscompile|a result that is freed in its own block
// rule 45: in *buffer-deallocation*; has control flow; says freed memory
module {
  func.func @test(%arg0: index, %arg1: i64) {
    %0 = scf.for %arg2 = %arg0 to %arg0 step %arg0 iter_args(%arg3 = %arg1) -> (i64) {
      scf.yield %arg1 : i64
    }
    cf.br ^bb1
  ^bb1:  // pred: ^bb0
    %1 = arith.cmpi eq, %0, %arg1 : i64
    return
  }
}
