// RUN: %slotsmith check %s --pipeline mem2reg --missed | FileCheck %s
// RUN: %slotsmith check %s --pipeline promote-views,mem2reg --missed --entry view | FileCheck %s --check-prefix=NONE
// Not without the flag, nor under passes that claim nothing or do not reach the function.
// RUN: %slotsmith check %s --pipeline mem2reg | FileCheck %s --check-prefix=NONE
// RUN: %slotsmith check %s --pipeline cse --missed | FileCheck %s --check-prefix=NONE
// RUN: %slotsmith check %s --pipeline 'llvm.func(mem2reg)' --missed | FileCheck %s --check-prefix=NONE
// NONE-NOT: missed in
// NONE: ok
// NONE-NOT: missed in
// RUN: %slotsmith check %s --pipeline affine-scalrep --missed | FileCheck %s --check-prefix=AFFINE
// RUN: %slotsmith reduce %s --pipeline mem2reg --missed --entry region --jobs 1 --json | FileCheck %s --check-prefix=REDUCED
// REDUCED: "verdict":{{ ?}}"missed"{{.*}}"a slot stays because of a region (scf.if)"

// AFFINE: @view: ok
// CHECK: @view: missed in mem2reg: the memref.alloca at line [[@LINE+2]], of i32, {{.*}} a view: memref.assume_alignment at line [[@LINE+3]]
func.func @view(%x: i32) -> i32 {
  %slot = memref.alloca() : memref<i32>
  %view = memref.assume_alignment %slot, 1 : memref<i32>
  memref.store %x, %view[] : memref<i32>
  %y = memref.load %view[] : memref<i32>
  return %y : i32
}

// CHECK: @region: missed in mem2reg: {{.*}} a region: scf.if at line [[@LINE+4]]
func.func @region(%flag: i1, %x: i32, %z: i32) -> i32 {
  %slot = memref.alloca() : memref<i32>
  memref.store %x, %slot[] : memref<i32>
  scf.if %flag {
    memref.store %z, %slot[] : memref<i32>
  }
  %y = memref.load %slot[] : memref<i32>
  return %y : i32
}

// CHECK: @carried: missed in mem2reg: {{.*}} an affine access
// AFFINE: @carried: missed in affine-scalrep: {{.*}} a region: affine.for at line [[@LINE+4]]
func.func @carried(%x: i32) -> i32 {
  %slot = memref.alloca() : memref<i32>
  affine.store %x, %slot[] : memref<i32>
  affine.for %i = 0 to 3 {
    %old = affine.load %slot[] : memref<i32>
    %new = arith.addi %old, %x : i32
    affine.store %new, %slot[] : memref<i32>
  }
  %y = affine.load %slot[] : memref<i32>
  return %y : i32
}

// AFFINE: @never_loaded: missed in affine-scalrep: {{.*}} a store that nothing loads
func.func @never_loaded(%x: i32) {
  %slot = memref.alloca() : memref<i32>
  affine.store %x, %slot[] : memref<i32>
  return
}

func.func private @sink(memref<i32>)

// CHECK: @escapes: ok
func.func @escapes(%x: i32) {
  %slot = memref.alloca() : memref<i32>
  memref.store %x, %slot[] : memref<i32>
  call @sink(%slot) : (memref<i32>) -> ()
  return
}

// CHECK: @in_parts: ok
func.func @in_parts(%x: i32) -> i32 {
  %c1 = arith.constant 1 : index
  %slot = memref.alloca() : memref<2xi32>
  memref.store %x, %slot[%c1] : memref<2xi32>
  %y = memref.load %slot[%c1] : memref<2xi32>
  return %y : i32
}

module {
  // CHECK: @1::nested: missed in mem2reg
  func.func @nested(%x: i32) {
    %slot = memref.alloca() : memref<i32>
    %view = memref.assume_alignment %slot, 1 : memref<i32>
    memref.store %x, %view[] : memref<i32>
    return
  }
}
