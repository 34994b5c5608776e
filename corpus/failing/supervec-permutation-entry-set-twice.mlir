// pipeline: builtin.module(func.func(affine-super-vectorize{virtual-vector-size=2,4}))
// verdict: ok
// fails on: asserting
// passes on: 22, torch, heir, iree
// elsewhere: crash
// likely cause: inferred from behaviour: `makePermutationMap` is given more vectorized loops than the vector has dimensions, so two of them get one entry.
// confirm: confirmed
// found by: generator
// signature: affine-super-vectorize|crash|two loops along one vector dimension
// rule 12: says already has an entry along dim
module {
  func.func @test(%arg0: memref<1x1xi32>) {
    affine.for %arg1 = 0 to 1 {
      affine.for %arg2 = 0 to 1 {
        affine.for %arg3 = 0 to 1 {
          %0 = affine.load %arg0[%arg2, %arg3] : memref<1x1xi32>
          %1 = arith.index_cast %arg2 : index to i32
        }
      }
    }
    return
  }
}
