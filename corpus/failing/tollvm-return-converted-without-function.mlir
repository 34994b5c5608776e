// pipeline: builtin.module(convert-to-llvm)
// verdict: miscompile
// fails on: 22, asserting, torch, heir
// likely cause: inferred from behaviour: `ReturnOpLowering` packs the results of a function whose own type cannot be converted, and which stays as it is.
// confirm: not runnable here
// found by: generator
// signature: convert-to-llvm|any|a function that cannot be converted
// rule 50: in *-to-llvm; has a layout map; spells \) -> \(
// rule 50: in *-to-llvm; says strided form; spells func.func @[a-z0-9_]+\([^{]*#map[^{]*\) -> \(
#map = affine_map<(d0, d1) -> (d0, d0 + d1)>
module {
  func.func @helper1(%arg0: memref<1x1xi32, #map>) -> (i32, i32) {
    %c0_i32 = arith.constant 0 : i32
    return %c0_i32, %c0_i32 : i32, i32
  }
  func.func @test(%arg0: memref<1x1xi32, #map>) {
    %0:2 = call @helper1(%arg0) : (memref<1x1xi32, #map>) -> (i32, i32)
    return
  }
}
