// RUN: %slotsmith opt %s --pipeline promote-views,mem2reg | FileCheck %s
// RUN: %slotsmith opt %s --pipeline 'builtin.module(func.func(promote-views,mem2reg))' | FileCheck %s
// RUN: %slotsmith check %s --pipeline promote-views,mem2reg

// CHECK-LABEL: func @aligned
// CHECK-NEXT: return %arg0
func.func @aligned(%x: i32) -> i32 {
  %slot = memref.alloca() {alignment = 16} : memref<i32>
  %view = memref.assume_alignment %slot, 16 : memref<i32>
  memref.store %x, %view[] : memref<i32>
  %y = memref.load %slot[] : memref<i32>
  return %y : i32
}

// CHECK-LABEL: func @five_deep
// CHECK-NOT: memref.
// CHECK: return %arg0
func.func @five_deep(%x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %slot = memref.alloca() {alignment = 8} : memref<1xf32>
  %a = memref.assume_alignment %slot, 8 : memref<1xf32>
  %b = memref.cast %a : memref<1xf32> to memref<?xf32>
  %c = memref.cast %b : memref<?xf32> to memref<*xf32>
  %d = memref.cast %c : memref<*xf32> to memref<?xf32, strided<[?], offset: ?>>
  %e = memref.assume_alignment %d, 4 : memref<?xf32, strided<[?], offset: ?>>
  memref.store %x, %e[%c0] : memref<?xf32, strided<[?], offset: ?>>
  %y = memref.load %b[%c0] : memref<?xf32>
  return %y : f32
}

// CHECK-LABEL: func @in_region
// CHECK: %[[SLOT:.*]] = memref.alloca
// CHECK-NOT: assume_alignment
// CHECK: scf.if
// CHECK-NEXT: memref.store %arg2, %[[SLOT]][]
func.func @in_region(%flag: i1, %x: i32, %z: i32) -> i32 {
  %slot = memref.alloca() : memref<i32>
  memref.store %x, %slot[] : memref<i32>
  scf.if %flag {
    %view = memref.assume_alignment %slot, 1 : memref<i32>
    memref.store %z, %view[] : memref<i32>
  }
  %y = memref.load %slot[] : memref<i32>
  return %y : i32
}

func.func private @sink(memref<?xi32>)

// CHECK-LABEL: func @escapes
// CHECK: %[[VIEW:.*]] = memref.cast
// CHECK: memref.load %[[VIEW]]
func.func @escapes() -> i32 {
  %c0 = arith.constant 0 : index
  %slot = memref.alloca() : memref<1xi32>
  %view = memref.cast %slot : memref<1xi32> to memref<?xi32>
  call @sink(%view) : (memref<?xi32>) -> ()
  %y = memref.load %view[%c0] : memref<?xi32>
  return %y : i32
}

// CHECK-LABEL: func @another_rank
// CHECK-COUNT-2: memref.cast
func.func @another_rank(%x: i32) {
  %slot = memref.alloca() : memref<1xi32>
  %any = memref.cast %slot : memref<1xi32> to memref<*xi32>
  %scalar = memref.cast %any : memref<*xi32> to memref<i32>
  memref.store %x, %scalar[] : memref<i32>
  return
}
