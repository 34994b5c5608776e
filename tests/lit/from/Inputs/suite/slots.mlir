// RUN: mlir-opt %s --split-input-file --mem2reg | FileCheck %s
// RUN: mlir-opt %s --split-input-file --absent-pass

func.func private @through_slot(%x: i32) -> i32 {
  %m = memref.alloca() : memref<i32>
  memref.store %x, %m[] : memref<i32>
  %r = memref.load %m[] : memref<i32>
  return %r : i32
}

// -----

func.func @unreadable() {
  own.op with syntax
}

// -----

// expected-error @+1 {{left out without a word}}
func.func @invalid() -> i32 {
  return
}
