// LLVM folds the invalid trunc of undef that mem2reg makes, so only the output IR shows the bug.
// With assertions, it refuses the trunc instead.
// UNSUPPORTED: asan, assertions
// RUN: %slotsmith confirm %s | FileCheck %s --check-prefix=CONFIRM
// RUN: rm -rf %t && %slotsmith export %s %t | FileCheck %s --check-prefix=EXPORT
// RUN: %t/reproduce.sh | FileCheck %s --check-prefix=OUTPUT
// CONFIRM: @f: not visible natively: {{.*}}a trunc that does not narrow
// EXPORT: shown in the IR only
// OUTPUT: llvm.trunc {{.*}} : i1 to i8

// pipeline: mem2reg
llvm.func @f() -> i8 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x i1 : (i32) -> !llvm.ptr
  %value = llvm.load %slot : !llvm.ptr -> i8
  llvm.return %value : i8
}
