// pipeline: builtin.module(mem2reg)
// verdict: invalid-ir
// fails on: 22, asserting
// likely cause: inferred from behaviour: the value of a slot is added to the operands of any branch, though those of the LLVM dialect take only its own types.
// confirm: confirmed
// found by: generator
// signature: mem2reg|crash|an LLVM branch with a foreign type
// rule 12: says must be variadic of LLVM dialect-compatible type
module {
  llvm.func @test(%arg0: i1) {
    %0 = builtin.unrealized_conversion_cast %arg0 : i1 to index
    %alloca = memref.alloca() : memref<index>
    llvm.cond_br %arg0, ^bb1, ^bb2
  ^bb1:  // pred: ^bb0
    memref.store %0, %alloca[] : memref<index>
    llvm.br ^bb2
  ^bb2:  // 2 preds: ^bb0, ^bb1
    %1 = memref.load %alloca[] : memref<index>
    llvm.return
  }
}
