// pipeline: builtin.module(scf-parallel-loop-tiling{parallel-loop-tile-sizes=4 no-min-max-bounds})
// verdict: miscompile
// fails on: 22, asserting, torch
// passes on: iree
// likely cause: inferred from behaviour: without min and max bounds, `tileParallelLoop` compares the counter with its bound without sign.
// confirm: confirmed
// found by: generator
// upstream: https://github.com/llvm/llvm-project/issues/223233
// signature: scf-parallel-loop-tiling|miscompile|a wrong result, with an scf loop
// rule 10: has an atomic access
// rule 12: spells arith.constant -[0-9]
func.func @test(%arg0: memref<3xi32>, %arg1: i32) {
  %c-1 = arith.constant -1 : index
  %c1 = arith.constant 1 : index
  scf.parallel (%arg2) = (%c-1) to (%c1) step (%c1) {
    %0 = arith.addi %arg2, %c1 : index
    memref.store %arg1, %arg0[%0] : memref<3xi32>
    scf.reduce
  }
  return
}
