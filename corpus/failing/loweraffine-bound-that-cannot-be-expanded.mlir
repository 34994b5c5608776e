// pipeline: builtin.module(lower-affine)
// verdict: crash
// fails on: 22, asserting, torch, heir, iree
// likely cause: inferred from behaviour: a loop bound whose map divides by zero expands to no value, and the `scf.for` is built from that.
// confirm: confirmed
// found by: generator
// signature: lower-affine|crash|a bound that divides by zero
// rule 15: says scf::; spells (div|mod) (0|-)
#map = affine_map<() -> (0 mod 0)>
module {
  func.func @test(%arg0: i32) {
    scf.for %arg1 = %arg0 to %arg0 step %arg0  : i32 {
      affine.for %arg2 = 0 to #map() {
      }
    }
    return
  }
}
