// RUN: %slotsmith opt %s --pipeline promote-views | FileCheck %s
// RUN: %slotsmith check %s --pipeline promote-views,mem2reg

// An f64 is more aligned than an i64 here, so the new store must not leave its alignment implicit.
// CHECK-LABEL: func @converted
// CHECK: %[[SLOT:.*]] = llvm.alloca
// CHECK-NEXT: lifetime.start %[[SLOT]]
// CHECK-NEXT: %[[REAL:.*]] = llvm.bitcast %arg0 : i64 to f64
// CHECK-NEXT: llvm.store %[[REAL]], %[[SLOT]] {alignment = 4 : i64}
// CHECK-NEXT: llvm.load %[[SLOT]] {alignment = 2 : i64}
llvm.func @converted(%x: i64) -> f64 {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x f64 {alignment = 4} : (i32) -> !llvm.ptr
  %a = llvm.bitcast %slot : !llvm.ptr to !llvm.ptr
  %b = llvm.getelementptr %a[0, %zero] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.array<2 x i32>
  llvm.intr.lifetime.start %a : !llvm.ptr
  llvm.store %x, %b : i64, !llvm.ptr
  %y = llvm.load %a {alignment = 2} : !llvm.ptr -> f64
  llvm.return %y : f64
}

// CHECK-LABEL: func @finer_lanes
// CHECK: llvm.bitcast %arg0 : i64 to vector<2xf32>
llvm.func @finer_lanes(%x: i64) -> vector<2xf32> {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x vector<2xf32> {alignment = 8} : (i32) -> !llvm.ptr
  %view = llvm.getelementptr %slot[0] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.store %x, %view : i64, !llvm.ptr
  %y = llvm.load %slot : !llvm.ptr -> vector<2xf32>
  llvm.return %y : vector<2xf32>
}

// The unreachable block's views form a cycle beside the slot's chain.
// CHECK-LABEL: func @unreachable
// CHECK: %[[SLOT:.*]] = llvm.alloca
// CHECK: llvm.store %arg0, %[[SLOT]]
llvm.func @unreachable(%x: i32) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.return
^dead:
  llvm.store %x, %view : i32, !llvm.ptr
  %view = llvm.bitcast %slot : !llvm.ptr to !llvm.ptr
  %cycle = llvm.bitcast %cycle : !llvm.ptr to !llvm.ptr
  llvm.return
}

// Each slot here keeps its view, for the reason that names it.
// CHECK-LABEL: func @left_alone
// CHECK-COUNT-8: llvm.getelementptr
// CHECK: llvm.addrspacecast
llvm.func @left_alone(%x: i64, %pair: vector<2xi32>, %odd: vector<3xi8>, %out: !llvm.ptr) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %s1 = llvm.alloca %one x i64 {alignment = 8} : (i32) -> !llvm.ptr
  %poison_would_spread = llvm.getelementptr %s1[0] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.store %pair, %poison_would_spread : vector<2xi32>, !llvm.ptr
  %s2 = llvm.alloca %one x i64 {alignment = 8} : (i32) -> !llvm.ptr
  %volatile = llvm.getelementptr %s2[0] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.store volatile %x, %volatile : i64, !llvm.ptr
  %s3 = llvm.alloca %one x i64 {alignment = 8} : (i32) -> !llvm.ptr
  %atomic = llvm.getelementptr %s3[0] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.store %x, %atomic atomic release {alignment = 8} : i64, !llvm.ptr
  %s4 = llvm.alloca %one x i64 {alignment = 8} : (i32) -> !llvm.ptr
  %provenance = llvm.getelementptr %s4[0] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.store %out, %provenance : !llvm.ptr, !llvm.ptr
  %s5 = llvm.alloca %one x i24 {alignment = 4} : (i32) -> !llvm.ptr
  %odd_width = llvm.getelementptr %s5[0] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.store %odd, %odd_width : vector<3xi8>, !llvm.ptr
  %two = llvm.mlir.constant(2 : i32) : i32
  %s6 = llvm.alloca %two x i64 {alignment = 8} : (i32) -> !llvm.ptr
  %offset = llvm.getelementptr %s6[1] : (!llvm.ptr) -> !llvm.ptr, i64
  llvm.store %x, %offset : i64, !llvm.ptr
  %s7 = llvm.alloca %one x !llvm.ptr : (i32) -> !llvm.ptr
  %holds_itself = llvm.getelementptr %s7[0] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.store %holds_itself, %holds_itself : !llvm.ptr, !llvm.ptr
  %s8 = llvm.alloca %one x i64 {alignment = 8} : (i32) -> !llvm.ptr
  %other_space = llvm.getelementptr %s8[0] : (!llvm.ptr) -> !llvm.ptr, i8
  %far = llvm.addrspacecast %other_space : !llvm.ptr to !llvm.ptr<1>
  llvm.return
}
