// REQUIRES: fir
// RUN: %slotsmith opt %s --pipeline promote-views,mem2reg | FileCheck %s
// RUN: %slotsmith check %s --pipeline promote-views,mem2reg

// CHECK-LABEL: func @across_blocks
// CHECK-NOT: fir.
// CHECK: return
func.func @across_blocks(%flag: i1, %x: i32, %z: i32) -> i32 {
  %slot = fir.alloca i32
  %name = fir.declare %slot {uniq_name = "v"} : (!fir.ref<i32>) -> !fir.ref<i32>
  fir.store %x to %name : !fir.ref<i32>
  cf.cond_br %flag, ^again, ^join
^again:
  fir.store %z to %name : !fir.ref<i32>
  cf.br ^join
^join:
  %y = fir.load %name : !fir.ref<i32>
  return %y : i32
}

// CHECK-LABEL: func @punned
// CHECK-NEXT: %[[BITS:.*]] = arith.bitcast %arg0 : f32 to i32
// CHECK-NEXT: %[[REAL:.*]] = arith.bitcast %[[BITS]] : i32 to f32
// CHECK-NEXT: return %[[BITS]], %[[REAL]]
func.func @punned(%x: f32) -> (i32, f32) {
  %slot = fir.alloca i32
  %real = fir.convert %slot : (!fir.ref<i32>) -> !fir.ref<f32>
  fir.store %x to %real : !fir.ref<f32>
  %bits = fir.load %slot : !fir.ref<i32>
  %y = fir.load %real : !fir.ref<f32>
  return %bits, %y : i32, f32
}

// CHECK-LABEL: func @five_deep
// CHECK-NEXT: %[[REAL:.*]] = arith.bitcast %arg0 : i32 to f32
// CHECK-NEXT: return %[[REAL]]
func.func @five_deep(%x: i32) -> f32 {
  %slot = fir.alloca i32
  %a = fir.declare %slot {fortran_attrs = #fir.var_attrs<target>, uniq_name = "a"} : (!fir.ref<i32>) -> !fir.ref<i32>
  %b = fir.convert %a : (!fir.ref<i32>) -> !fir.ref<f32>
  %c = fir.declare %b {uniq_name = "c"} : (!fir.ref<f32>) -> !fir.ref<f32>
  %d = fir.convert %c : (!fir.ref<f32>) -> !fir.ptr<i8>
  %e = fir.convert %d : (!fir.ptr<i8>) -> !fir.ref<i32>
  fir.store %x to %e : !fir.ref<i32>
  %y = fir.load %c : !fir.ref<f32>
  return %y : f32
}

// CHECK-LABEL: func @logical
// CHECK: fir.convert
func.func @logical(%x: i32) -> !fir.logical<4> {
  %slot = fir.alloca !fir.logical<4>
  %bits = fir.convert %slot : (!fir.ref<!fir.logical<4>>) -> !fir.ref<i32>
  fir.store %x to %bits : !fir.ref<i32>
  %y = fir.load %slot : !fir.ref<!fir.logical<4>>
  return %y : !fir.logical<4>
}

// CHECK-LABEL: func @narrower
// CHECK: fir.convert
func.func @narrower(%x: i64) -> f32 {
  %slot = fir.alloca i64
  %half = fir.convert %slot : (!fir.ref<i64>) -> !fir.ref<f32>
  fir.store %x to %slot : !fir.ref<i64>
  %y = fir.load %half : !fir.ref<f32>
  return %y : f32
}

// CHECK-LABEL: func @marked_volatile
// CHECK: fir.declare
func.func @marked_volatile(%x: i32) {
  %slot = fir.alloca i32
  %name = fir.declare %slot {fortran_attrs = #fir.var_attrs<volatile>, uniq_name = "v"} : (!fir.ref<i32>) -> !fir.ref<i32>
  fir.store %x to %name : !fir.ref<i32>
  return
}

// CHECK-LABEL: func @volatile_type
// CHECK: fir.store {{.*}} volatile>
func.func @volatile_type(%x: i32) {
  %slot = fir.alloca i32
  %view = fir.convert %slot : (!fir.ref<i32>) -> !fir.ref<i32, volatile>
  fir.store %x to %view : !fir.ref<i32, volatile>
  return
}

// CHECK-LABEL: func @address_taken
// CHECK: fir.declare
func.func @address_taken(%x: i32) -> i64 {
  %slot = fir.alloca i32
  %name = fir.declare %slot {uniq_name = "v"} : (!fir.ref<i32>) -> !fir.ref<i32>
  fir.store %x to %name : !fir.ref<i32>
  %address = fir.convert %name : (!fir.ref<i32>) -> i64
  return %address : i64
}
