// pipeline: builtin.module(lower-affine)
// verdict: invalid-ir
// fails on: 22, asserting, torch, heir, iree
// likely cause: inferred from behaviour: `AffineIfLowering` gives up on a condition that divides by zero, and its terminator is lowered all the same.
// confirm: confirmed
// found by: generator
// signature: lower-affine|crash|a condition that divides by zero
// rule 14: spells affine_set<[^{#]*(div|mod) (0|-)
#set = affine_set<() : (0 mod 0 == 0)>
module {
  func.func @test() {
    affine.for %arg0 = 0 to 0 {
      affine.if #set() {
      }
    }
    return
  }
}
