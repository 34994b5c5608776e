// pipeline: builtin.module(scf-for-loop-range-folding)
// verdict: miscompile
// likely cause: inferred from behaviour: a product is folded into the bounds and the step without checking that the factor is positive.
// confirm: not visible natively
// found by: generator
// upstream: https://github.com/llvm/llvm-project/issues/188995
// signature: scf-for-loop-range-folding|miscompile|a wrong result, with an scf loop
module {
  func.func @test(%arg0: index) {
    %c1 = arith.constant 1 : index
    scf.for %arg1 = %c1 to %c1 step %c1 {
      %0 = arith.muli %arg1, %arg0 : index
    }
    return
  }
}
