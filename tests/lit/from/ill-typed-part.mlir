// FIR's verifier lets a value of another width into an array. The oracle must not judge that.
// REQUIRES: fir
// RUN: %exits 3 %slotsmith check %s --pipeline fir-memref-dataflow-opt | FileCheck %s
// CHECK: unsupported: fir.insert_value{{.*}} do not fit its types
module {
  func.func @test(%arg0: i32, %arg1: !fir.ref<!fir.array<1xi8>>, %arg2: !fir.array<1xi8>) -> !fir.array<1xi8> {
    %0 = fir.insert_value %arg2, %arg0, [0 : i32] : (!fir.array<1xi8>, i32) -> !fir.array<1xi8>
    fir.store %0 to %arg1 : !fir.ref<!fir.array<1xi8>>
    %1 = fir.load %arg1 : !fir.ref<!fir.array<1xi8>>
    return %1 : !fir.array<1xi8>
  }
}
