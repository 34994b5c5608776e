! REQUIRES: flang
! RUN: flang -fc1 -emit-fir -ffp-contract=off %s -o %t.mlir
! RUN: %slotsmith opt %t.mlir --pipeline cfg-conversion,mem2reg | FileCheck %s --check-prefix=STOCK
! RUN: %slotsmith opt %t.mlir --pipeline cfg-conversion,promote-views,mem2reg | FileCheck %s --implicit-check-not=fir.alloca
! RUN: %slotsmith check %t.mlir --pipeline cfg-conversion,promote-views,mem2reg --missed | FileCheck %s --check-prefix=JUDGED
! STOCK-COUNT-7: fir.alloca
! CHECK: func @_QPanswer
! JUDGED: @_QPanswer: ok (changed)
integer function answer(n)
  integer :: n, i, s, t
  real :: x
  logical :: l
  complex :: z
  s = 0; x = 1.5; z = (1.0,2.0)
  do i = 1, mod(n, 9)
    t = i * 2
    l = t > 3
    if (l) then
      s = s + t
    else
      x = x * 2
    end if
  end do
  answer = s + int(x) + int(real(z))
end function
