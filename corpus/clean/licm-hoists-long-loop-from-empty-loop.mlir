// pipeline: builtin.module(func.func(affine-loop-invariant-code-motion))
// verdict: out-of-fuel
// returns: 7
// about: the inner loop has no effect and ends, so it may be hoisted, though it then runs for very long
func.func @main() -> i32 {
  %seven = arith.constant 7 : i32
  affine.for %i = 0 to 0 {
    affine.for %j = 0 to 1000000000000 {
    }
  }
  return %seven : i32
}
