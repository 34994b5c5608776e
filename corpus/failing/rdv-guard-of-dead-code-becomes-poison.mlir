// pipeline: builtin.module(remove-dead-values)
// verdict: crash
// fails on: 22, asserting, torch, heir, iree
// likely cause: inferred from behaviour: the condition of an `scf.if` whose effects never happen counts as dead and becomes poison, though the op and its effects stay.
// confirm: not visible natively
// found by: generator
// signature: remove-dead-values|miscompile|a condition that becomes poison
// rule 12: says a branch on poison
// signature: remove-dead-values|crash|the output is corrupt, or the pass dies
module {
  func.func @test() {
    %false = arith.constant false
    %true = arith.constant true
    scf.if %false {
      scf.if %true {
        func.call @escape2() : () -> ()
      }
    }
    return
  }
  func.func private @escape2()
}
