// pipeline: builtin.module(remove-dead-values)
// verdict: invalid-ir
// fails on: 22, asserting, torch
// likely cause: inferred from behaviour: values in code that the analysis never reaches count as dead, and are dropped from ops that stay.
// confirm: confirmed
// found by: generator
// upstream: https://github.com/llvm/llvm-project/issues/206920
// signature: remove-dead-values|crash|the output is corrupt, or the pass dies
// rule 30: spells func.func private @[a-z0-9]+\(.*\{; says mlir::
// rule 33: spells func.func private @[a-z0-9]+\(.*\{; says null operand
// rule 34: has control flow; spells arith.constant; says mlir::PatternApplicator
// rule 35: has control flow; spells arith.constant (true|false); says mlir::
// rule 36: spells constant\((true|false); says mlir::
// rule 37: spells func.func private @[a-z0-9]+\(.*\{; shows a death with no named frame
// rule 34: has control flow; spells arith.constant; says eraseOpResults
module {
  func.func private @helper3(%arg0: i32) {
    call @observe4(%arg0) : (i32) -> ()
    return
  }
  func.func private @observe4(i32)
}
