// pipeline: builtin.module(lower-affine)
// verdict: invalid-ir
// fails on: 22, asserting, torch, heir, iree
// likely cause: inferred from behaviour: an access whose map cannot be expanded is left as it is, while the loop that made its subscript a dimension is lowered.
// confirm: confirmed
// found by: generator
// signature: lower-affine|crash|an access that is not lowered
// rule 20: says cannot be used as; spells (div|mod) (0|-)
// rule 20: says expandAffineMap; spells (div|mod) (0|-)
// rule 20: says CmpIOp; spells (div|mod) (0|-)
module {
  func.func @test(%arg0: memref<1xi32>, %arg1: index) {
    affine.for %arg2 = 0 to %arg1 {
      %0 = affine.load %arg0[%arg2 floordiv 0] : memref<1xi32>
    }
    return
  }
}
