// pipeline: builtin.module(arith-int-range-narrowing{int-bitwidths-supported=8,16,32})
// verdict: miscompile
// fails on: 22, asserting, torch
// likely cause: inferred from behaviour: a shift is narrowed because its amount fits the new type, though it is not below that type's width.
// confirm: confirmed
// found by: generator
// signature: arith-int-range-narrowing|miscompile|a shift by the new width
// rule 18: says poison; spells arith.sh(li|rsi|rui)
func.func @test() -> i32 {
  %c1 = arith.constant 1 : i32
  %c8 = arith.constant 8 : i32
  %two = arith.addi %c1, %c1 : i32
  %zero = arith.shrsi %two, %c8 : i32
  return %zero : i32
}
