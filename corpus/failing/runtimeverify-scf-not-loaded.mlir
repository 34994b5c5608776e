// pipeline: builtin.module(generate-runtime-verification)
// verdict: ok
// fails on: asserting
// passes on: 22, torch, heir, iree
// elsewhere: crash
// likely cause: inferred from behaviour: the check of a subview builds an `scf.if`, but nothing loads that dialect. Debian's `mlir-opt` crashes too; the linked MLIR has it loaded.
// confirm: confirmed
// found by: generator
// signature: generate-runtime-verification|crash|a dialect that is not loaded
// rule 10: says unregistered dialect
// rule 10: says isn't known in this MLIRContext
// rule 10: says tryFold; has a subview
// rule 10: says AssertOp::create
// rule 10: says IfOp::create
func.func @test(%buffer: memref<4xi32>, %size: index) {
  %view = memref.subview %buffer[0] [%size] [1] : memref<4xi32> to memref<?xi32, strided<[1]>>
  return
}
