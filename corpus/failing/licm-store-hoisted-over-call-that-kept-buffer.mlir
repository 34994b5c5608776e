// pipeline: builtin.module(func.func(affine-loop-invariant-code-motion))
// verdict: miscompile
// fails on: 22, asserting, torch, heir, iree
// likely cause: inferred from behaviour: a call in the loop is taken not to touch a buffer that is not its operand, though an earlier call was handed it.
// confirm: confirmed
// found by: generator
// signature: affine-loop-invariant-code-motion|miscompile|a call that is not handed the buffer
// rule 38: has a call; spells affine.for.*call @[a-z0-9_]+\([^)]*\) : \([^m)]*\)
module {
  func.func @test(%arg0: i32, %arg1: memref<1xi32>) {
    call @escape1(%arg1) : (memref<1xi32>) -> ()
    affine.for %arg2 = 0 to 2 {
      affine.store %arg0, %arg1[0] : memref<1xi32>
      func.call @escape2() : () -> ()
    }
    return
  }
  func.func private @escape1(memref<1xi32>)
  func.func private @escape2()
}
