// What flang's passes may do.
// REQUIRES: fir
// RUN: %slotsmith check %s --pipeline 'memory-allocation-opt{dynamic-array-on-heap=true},canonicalize' | FileCheck %s
func.func private @use(!fir.ref<!fir.array<?xf32>>)
func.func private @_FortranAStopStatement(i32, i1, i1)

// CHECK: @alloca_in_cycle: ok (changed)
func.func @alloca_in_cycle() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  cf.br ^loop(%c3 : index)
^loop(%n: index):
  %array = fir.alloca !fir.array<?xf32>, %n
  fir.call @use(%array) : (!fir.ref<!fir.array<?xf32>>) -> ()
  %next = arith.subi %n, %c1 : index
  %more = arith.cmpi sgt, %next, %c0 : index
  cf.cond_br %more, ^loop(%next : index), ^end
^end:
  return
}

// CHECK: @far_lower_bound: ok
func.func @far_lower_bound(%a: !fir.box<!fir.array<?xi32>>, %lower: index, %i: index) -> !fir.ref<i32> {
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %shift = fir.shift %lower : (index) -> !fir.shift<1>
  %slice = fir.slice %c5, %c5, %c1 : (index, index, index) -> !fir.slice<1>
  %part = fir.rebox %a(%shift) [%slice] : (!fir.box<!fir.array<?xi32>>, !fir.shift<1>, !fir.slice<1>) -> !fir.box<!fir.array<?xi32>>
  %element = fir.array_coor %part %i : (!fir.box<!fir.array<?xi32>>, index) -> !fir.ref<i32>
  return %element : !fir.ref<i32>
}

// CHECK: @stops: ok (unchanged): all 16 inputs judged
func.func @stops(%code: i32) {
  %false = arith.constant false
  fir.call @_FortranAStopStatement(%code, %false, %false) : (i32, i1, i1) -> ()
  fir.unreachable
}
