// pipeline: builtin.module(arith-unsigned-when-equivalent)
// verdict: miscompile
// fails on: 22, asserting
// passes on: torch
// likely cause: inferred from behaviour: a branch that passes a float constant, which has no range, gives none of its other operands to the range of a block argument.
// confirm: confirmed
// found by: generator
// signature: arith-unsigned-when-equivalent|miscompile|a range on a back edge
// rule 25: in arith-unsigned-when-equivalent; has a loop of blocks
// rule 25: in arith-int-range-narrowing; has a loop of blocks
// rule 25: in arith-unsigned-when-equivalent; has control flow; spells constant [^:]*: (vector<[0-9x]+)?b?f[0-9]
module {
  func.func @test(%arg0: i32, %arg1: bf16, %arg2: i1, %arg3: i1) -> i64 {
    %c0_i32 = arith.constant 0 : i32
    %cst = arith.constant 0.000000e+00 : bf16
    cf.br ^bb1(%c0_i32 : i32)
  ^bb1(%0: i32):  // 2 preds: ^bb0, ^bb1
    %1 = arith.cmpi ne, %0, %arg0 : i32
    %2 = arith.select %1, %arg2, %arg3 : i1
    %3 = arith.extsi %0 : i32 to i64
    cf.cond_br %2, ^bb2(%cst : bf16), ^bb1(%arg0 : i32)
  ^bb2(%4: bf16):  // pred: ^bb1
    return %3 : i64
  }
}
