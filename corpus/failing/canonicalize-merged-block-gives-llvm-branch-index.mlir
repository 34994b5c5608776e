// pipeline: builtin.module(scf-for-loop-canonicalization)
// verdict: invalid-ir
// fails on: 22, asserting, torch
// likely cause: inferred from behaviour: when like blocks are merged, the operands that differ go to the branches, though those of the LLVM dialect take only its own types.
// confirm: confirmed
// found by: generator
// signature: canonicalize|crash|merged blocks after an LLVM branch
// rule 221: in *; says must be variadic of LLVM dialect-compatible type; spells llvm.(cond_br|switch).*\^bb2
module {
  func.func @helper1(%arg0: memref<1xi32>, %arg1: i32, %arg2: i1, %arg3: index, %arg4: index) {
    llvm.cond_br %arg2, ^bb1, ^bb2
  ^bb1:  // pred: ^bb0
    memref.store %arg1, %arg0[%arg4] : memref<1xi32>
    llvm.call @observe3() : () -> ()
    cf.br ^bb3
  ^bb2:  // pred: ^bb0
    memref.store %arg1, %arg0[%arg3] : memref<1xi32>
    llvm.call @observe3() : () -> ()
    cf.br ^bb3
  ^bb3:  // 2 preds: ^bb1, ^bb2
    llvm.return
  }
  llvm.func @observe3()
}
