! REQUIRES: flang
! RUN: %S/Inputs/compare.sh %slotsmith %s %t
integer function answer()
  real :: x(2)
  integer :: bits(2), i
  integer(2) :: halves(4)
  equivalence (x, bits, halves)
  x(1) = 1.5
  x(2) = -0.25
  halves(1) = 7_2
  answer = ishft(bits(1), -12) + iand(bits(1), 15)
  do i = 1, 4
    answer = answer + halves(i) * i
  end do
end function
