// pipeline: builtin.module(scf-parallel-loop-tiling{parallel-loop-tile-sizes=4 no-min-max-bounds})
// verdict: miscompile
// fails on: 22, asserting, torch, iree
// likely cause: inferred from behaviour: without min and max bounds, `tileParallelLoop` tests a counter that it has multiplied by the step again.
// confirm: confirmed
// found by: generator
// signature: scf-parallel-loop-tiling|miscompile|a wrong result, with an scf loop
// rule 14: spells llvm.store
func.func @test(%arg0: memref<3xi32>, %arg1: i32) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  scf.parallel (%arg2) = (%c0) to (%c3) step (%c2) {
    memref.store %arg1, %arg0[%arg2] : memref<3xi32>
    scf.reduce
  }
  return
}
