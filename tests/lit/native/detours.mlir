// What the stock tools lower wrongly or not at all still runs.
// RUN: %slotsmith confirm %s --pipeline symbol-dce --json | FileCheck %s
// CHECK: "opinion":"agrees"{{.*}}"before":"result 0: 9 0\n"
memref.global "private" constant @wide : memref<3xi79> = dense<[7, 8, 9]>
func.func @main() -> i79 {
  %true = arith.constant true
  %zero = arith.constant 0 : i32
  %last = memref.alloca_scope -> index {
    %chosen = scf.if %true -> index {
      %two = arith.constant 2 : index
      scf.yield %two : index
    } else {
      %one = arith.constant 1 : index
      scf.yield %one : index
    }
    memref.alloca_scope.return %chosen : index
  }
  cf.switch %zero : i32, [default: ^copy(%last : index)]
^copy(%at: index):
  %from = memref.get_global @wide : memref<3xi79>
  %to = memref.alloca() : memref<3xi79>
  memref.copy %from, %to : memref<3xi79> to memref<3xi79>
  %value = memref.load %to[%at] : memref<3xi79>
  return %value : i79
}
