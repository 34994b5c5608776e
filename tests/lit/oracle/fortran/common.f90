! REQUIRES: flang
! RUN: %S/Inputs/compare.sh %slotsmith %s %t
block data
  integer :: counts(3)
  real :: rate
  common /state/ counts, rate
  data counts /1, 2, 3/, rate /2.5/
end block data
subroutine step()
  integer :: first, rest(2)
  real :: rate
  integer, save :: turns = 0
  common /state/ first, rest, rate
  turns = turns + 1
  rest(2) = rest(2) + int(first * rate) + turns
  first = rest(2) - rest(1)
end subroutine
integer function answer()
  integer :: counts(3)
  real :: rate
  common /state/ counts, rate
  call step()
  call step()
  answer = counts(1) * 100 + counts(3)
end function
