// pipeline: mem2reg
// REQUIRES: blocks

// RUN: %slotsmith coverage %s | FileCheck %s
// CHECK: mem2reg
// CHECK: %  mlir::tryToPromoteMemorySlots
// CHECK: never entered: mlir::tryToDestructureMemorySlots
// CHECK: blocks reached
// CHECK-NEXT: mem2reg {{ *[1-9][0-9]+}}/
// CHECK-NEXT: sroa {{ *}}0/
// CHECK: set aside: growth

// RUN: %slotsmith coverage %s --unreached --json --pipeline sroa | FileCheck %s --check-prefix JSON
// JSON: {"type":"unreached","group":"mem2reg","function":"mlir::tryToPromoteMemorySlots","offset":0,"kind":"logic"
// JSON: "kind":"growth","calls":["llvm::SmallVectorBase<unsigned int>::grow_pod"]}
// JSON: {"type":"group","group":"sroa","net":{"reached":{{[1-9]}}
// JSON: {"type":"total",

// A folder with a crash, an engine's input and a hidden folder.
// RUN: rm -rf %t && mkdir -p %t/.state %t/empty && echo junk > %t/.state/bad.mlir
// RUN: cp %s %t/slot.mlir && echo 'any bytes will do' > %t/input
// RUN: printf '// pipeline: promote-buffers-to-stack\nfunc.func @g() {\n%%%%m = memref.alloc() : memref<3xmemref<i32>>\nreturn\n}\n' > %t/crash.mlir
// RUN: %slotsmith coverage %t 2>&1 >/dev/null | FileCheck %s --check-prefix FOLDER
// FOLDER: files run: 3; a pass failed or declined on 1

// RUN: %exits 2 %slotsmith coverage %t/absent %t/.state 2>&1 | FileCheck %s --check-prefix BAD
// BAD: absent: No such file
// BAD: bad.mlir
// RUN: %exits 3 %slotsmith coverage %t/empty

func.func @f(%x: i32) -> i32 {
  %m = memref.alloca() : memref<i32>
  memref.store %x, %m[] : memref<i32>
  %v = memref.load %m[] : memref<i32>
  return %v : i32
}
