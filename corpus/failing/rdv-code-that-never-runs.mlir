// pipeline: builtin.module(remove-dead-values)
// verdict: invalid-ir
// likely cause: inferred from behaviour: values in code that the analysis never reaches count as dead, and are dropped from ops that stay.
// confirm: confirmed
// found by: generator
// upstream: https://github.com/llvm/llvm-project/issues/206920
// signature: remove-dead-values|crash|the output is corrupt, or the pass dies
// signature: remove-dead-values|crash|in mlir::PatternApplicator::matchAndRewrite from mlir::applyOpPatternsGreedily
// signature: remove-dead-values|crash|in mlir::constantTripCount from mlir::PatternApplicator::matchAndRewrite
// signature: remove-dead-values|crash|in mlir::OpBuilder::create from mlir::arith::AndIOp::create
// signature: remove-dead-values|crash|in mlir::OpBuilder::create from mlir::RewriterBase::eraseOpResults
// signature: remove-dead-values|crash|in mlir::OpBuilder::create from mlir::PatternApplicator::matchAndRewrite
module {
  func.func private @helper3(%arg0: i32) {
    call @observe4(%arg0) : (i32) -> ()
    return
  }
  func.func private @observe4(i32)
}
