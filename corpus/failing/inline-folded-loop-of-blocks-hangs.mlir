// pipeline: builtin.module(inline)
// verdict: hang
// fails on: 22, asserting, torch
// likely cause: inferred from behaviour: once a constant argument settles a switch, simplifying the inlined loop of blocks never ends.
// confirm: confirmed
// found by: generator
// signature: inline|hang|the pass exceeds its time or memory, with a loop of blocks
module {
  func.func private @helper1(%arg0: memref<i16>, %arg1: i32) {
    %c1 = arith.constant 1 : index
    cf.switch %arg1 : i32, [
      default: ^bb3,
      1: ^bb1,
      0: ^bb1,
      3: ^bb2
    ]
  ^bb1:  // 2 preds: ^bb0, ^bb0
    return
  ^bb2:  // pred: ^bb0
    return
  ^bb3:  // pred: ^bb0
    cf.br ^bb4(%c1 : index)
  ^bb4(%0: index):  // 2 preds: ^bb3, ^bb5
    %1 = arith.cmpi slt, %0, %c1 : index
    cf.cond_br %1, ^bb5, ^bb6
  ^bb5:  // pred: ^bb4
    %2 = arith.addi %0, %c1 : index
    cf.br ^bb4(%2 : index)
  ^bb6:  // pred: ^bb4
    return
  }
  func.func @test(%arg0: f64, %arg1: memref<i16>) {
    %c0_i32 = arith.constant 0 : i32
    call @helper1(%arg1, %c0_i32) : (memref<i16>, i32) -> ()
    return
  }
}
