// pipeline: builtin.module(llvm.func(sroa))
// verdict: miscompile
// fails on: 22, asserting
// passes on: torch, heir, iree
// returns: 7
// after the pass: a store beyond the slot of the first field
// likely cause: `getDefaultTypeSizeInBits` gives each i1 lane of a vector a byte where LLVM packs them, so sroa gets the sizes and offsets of fields wrong.
// confirm: confirmed
// found by: generator
// signature: sroa|miscompile|a wrong result, with lanes that are not whole bytes
// rule 50: has lanes that are not whole bytes
// signature: sroa|miscompile|a vector of wide, odd lanes
module attributes {dlti.dl_spec = #dlti.dl_spec<i8 = dense<8> : vector<2xi64>, i32 = dense<32> : vector<2xi64>, i64 = dense<64> : vector<2xi64>, "dlti.endianness" = "little">} {
  llvm.func @main() -> i32 {
    %one = llvm.mlir.constant(1 : i32) : i32
    %three = llvm.mlir.constant(3 : i8) : i8
    %seven = llvm.mlir.constant(7 : i8) : i8
    %slot = llvm.alloca %one x !llvm.struct<(vector<8xi1>, i8)> : (i32) -> !llvm.ptr
    %field = llvm.getelementptr %slot[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(vector<8xi1>, i8)>
    %same = llvm.getelementptr %slot[1] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %three, %field : i8, !llvm.ptr
    llvm.store %seven, %same : i8, !llvm.ptr
    %byte = llvm.load %field : !llvm.ptr -> i8
    %result = llvm.zext %byte : i8 to i32
    llvm.return %result : i32
  }
}
