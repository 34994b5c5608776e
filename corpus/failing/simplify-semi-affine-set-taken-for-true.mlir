// pipeline: builtin.module(func.func(affine-simplify-structures))
// verdict: miscompile
// fails on: 22, asserting
// passes on: torch, heir, iree
// likely cause: `simplifyIntegerSet` goes on with no constraints when a semi-affine set cannot be flattened.
// confirm: confirmed
// found by: generator
// signature: affine-simplify-structures|miscompile|a lost or moved store, with an affine.if
// signature: affine-simplify-structures|miscompile|a stale value, with an affine.if
// signature: affine-simplify-structures|miscompile|a wrong result, with mod or division in a map
// rule 10: spells affine_set<[^{#]*((mod|div) \(?s[0-9]|\* s[0-9])
#set = affine_set<()[s0] : (s0 * s0 - 2 >= 0)>
module {
  func.func @test(%arg0: memref<i32>, %arg1: i32, %arg2: index) {
    affine.if #set()[%arg2] {
      affine.store %arg1, %arg0[] : memref<i32>
    }
    return
  }
}
