// RUN: %slotsmith confirm %s --pipeline mem2reg --json | FileCheck %s
// CHECK: "opinion":"agrees"{{.*}}"before":"result 0: 1\n"
module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "big">} {
  llvm.func @first_byte() -> i8 {
    %one = llvm.mlir.constant(1 : i32) : i32
    %word = llvm.mlir.constant(0x01020304 : i32) : i32
    %slot = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
    llvm.store %word, %slot : i32, !llvm.ptr
    %byte = llvm.load %slot : !llvm.ptr -> i8
    llvm.return %byte : i8
  }
}
