// pipeline: builtin.module(sroa)
// verdict: ok
// fails on: heir, iree
// passes on: 22, asserting, torch
// elsewhere: miscompile
// likely cause: inferred from behaviour: the size of a vector of `i33` in a nested struct differs from LLVM's, so an access goes to the wrong field.
// confirm: not visible natively
// found by: generator
// signature: sroa|miscompile|a vector of wide, odd lanes
// rule 47: has lanes that are not whole bytes; spells [(,x] ?vector<[0-9]+xi[1-9][0-9]
module {
  llvm.func @test() {
    %0 = llvm.mlir.constant(1 : i32) : i32
    %1 = llvm.alloca %0 x !llvm.struct<(struct<(vector<3xi33>, i8)>, i32)> : (i32) -> !llvm.ptr
    %2 = llvm.getelementptr %1[0, 16] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<1 x i16>
    llvm.store %0, %2 : i32, !llvm.ptr
    llvm.return
  }
}
