// pipeline: builtin.module(ownership-based-buffer-deallocation)
// verdict: miscompile
// fails on: 22, asserting, torch, iree
// likely cause: inferred from behaviour: every buffer that a block receives is put into its `bufferization.dealloc`, which reads its address even where that is poison.
// confirm: confirmed
// found by: generator
// signature: ownership-based-buffer-deallocation|miscompile|a buffer that is poison
// rule 15: in *buffer-deallocation*; says an access through poison; spells ub.poison
// rule 15: in bufferization-lower-deallocations; says a branch on poison; spells ub.poison : memref
module {
  func.func @test() {
    %0 = ub.poison : memref<i32>
    %alloc = memref.alloc() : memref<i32>
    cf.br ^bb1(%0 : memref<i32>)
  ^bb1(%1: memref<i32>):  // pred: ^bb0
    return
  }
}
