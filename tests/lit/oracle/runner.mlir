// `run` prints what the runner's libraries print, before and after the lowering.
// RUN: %slotsmith run %s | FileCheck %s --strict-whitespace
// RUN: %slotsmith opt %s --pipeline convert-vector-to-scf,convert-scf-to-cf,convert-to-llvm > %t
// RUN: %slotsmith run %t --entry main | FileCheck %s --strict-whitespace
// RUN: %slotsmith check %s --pipeline convert-vector-to-scf,convert-scf-to-cf,convert-to-llvm \
// RUN:   | FileCheck %s --check-prefix=JUDGED
// JUDGED: @main: ok

//      CHECK: Unranked Memref base@ = 0x{{[0-9a-f]+}} rank = 2 offset = 0 sizes = [2, 3] strides = [3, 1] data =
// CHECK-NEXT: {{^}}{{\[}}[0.5,   1,   1e+10],
// CHECK-NEXT: {{^}} [-3,   4,   5]]
// CHECK-NEXT: {{^}}( -3, 4 )
func.func private @printMemrefF32(memref<*xf32>)
func.func @main() {
  %0 = arith.constant 0 : index
  %1 = arith.constant 1 : index
  %top = arith.constant dense<[0.5, 1.0, 1.0e10]> : vector<3xf32>
  %bottom = arith.constant dense<[-3.0, 4.0, 5.0]> : vector<3xf32>
  %table = memref.alloca() : memref<2x3xf32>
  vector.store %top, %table[%0, %0] : memref<2x3xf32>, vector<3xf32>
  vector.store %bottom, %table[%1, %0] : memref<2x3xf32>, vector<3xf32>
  %any = memref.cast %table : memref<2x3xf32> to memref<*xf32>
  call @printMemrefF32(%any) : (memref<*xf32>) -> ()
  %pair = vector.load %table[%1, %0] : memref<2x3xf32>, vector<2xf32>
  vector.print %pair : vector<2xf32>
  return
}
