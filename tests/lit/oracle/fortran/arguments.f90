! REQUIRES: flang
! Descriptors are made up for arguments, so a wrong access behind one shows.
! RUN: flang -fc1 -emit-fir %s -o %t.mlir
! RUN: sed 's/arith.addi/arith.subi/' %t.mlir > %t.wrong.mlir
! RUN: %slotsmith equiv %t.mlir %t.mlir
! RUN: %exits 1 %slotsmith equiv %t.mlir %t.wrong.mlir | FileCheck %s

! CHECK: @_QPassumed_shape: miscompile
subroutine assumed_shape(m)
  integer :: m(:, :)
  m(2, 3) = m(1, 1) + 5
end subroutine

! CHECK: @_QPassumed_length: miscompile
integer function assumed_length(text)
  character(*) :: text
  assumed_length = ichar(text(len(text):)) + 5
end function

! CHECK: @_QPallocated_component: miscompile
subroutine allocated_component(it)
  type holder
    sequence
    integer, allocatable :: v(:)
  end type
  type(holder) :: it
  if (allocated(it%v)) it%v(1) = it%v(2) + 5
end subroutine
