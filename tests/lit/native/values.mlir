// Every kind of value goes in and out, and what is undefined is masked.
// RUN: %slotsmith confirm %s --pipeline mem2reg --json | FileCheck %s

func.func private @touch(memref<2xi32>) -> i32

// CHECK: "function":"numbers","opinion":"agrees"
// CHECK-SAME: "before":"result 0: -1 -1\nresult 1: 0x3c00\nresult 2: 0x3f80\n
func.func @numbers(%wide: i128, %lanes: vector<2x3xi16>, %half: f16, %at: index)
    -> (i128, f16, bf16, vector<2x3xi16>, i128, f16, index) {
  %all = arith.constant -1 : i128
  %one = arith.constant 1.0 : f16
  %brain = arith.constant 1.0 : bf16
  return %all, %one, %brain, %lanes, %wide, %half, %at
      : i128, f16, bf16, vector<2x3xi16>, i128, f16, index
}

// CHECK: "function":"buffers","opinion":"agrees"{{.*}}the same on 4 inputs
func.func @buffers(%a: memref<?x2xf32, strided<[?, 1], offset: ?>>, %b: memref<4xf32>,
                   %box: memref<memref<2xi8>>, %freed: memref<3xi64>) -> i8 {
  %c0 = arith.constant 0 : index
  %inner = memref.load %box[] : memref<memref<2xi8>>
  %byte = memref.load %inner[%c0] : memref<2xi8>
  memref.dealloc %freed : memref<3xi64>
  return %byte : i8
}

// CHECK: "function":"escapes","opinion":"agrees"
// CHECK-SAME: "before":"call to @touch:\n  argument 0: ? ? 0 2 1\n  the memref.alloca at line [[#@LINE+4]]: 7 ?\n
func.func @escapes() -> i32 {
  %c0 = arith.constant 0 : index
  %seven = arith.constant 7 : i32
  %slot = memref.alloca() : memref<2xi32>
  memref.store %seven, %slot[%c0] : memref<2xi32>
  %answer = func.call @touch(%slot) : (memref<2xi32>) -> i32
  return %answer : i32
}

// CHECK: "function":"aggregate","opinion":"agrees"
llvm.func @aggregate(%pair: !llvm.struct<(i8, i32)>) -> !llvm.struct<(i8, i32)> {
  llvm.return %pair : !llvm.struct<(i8, i32)>
}
