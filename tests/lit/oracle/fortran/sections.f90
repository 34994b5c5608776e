! REQUIRES: flang
! RUN: %S/Inputs/compare.sh %slotsmith %s %t
module sections
contains
  integer function weigh(v)
    integer, intent(in) :: v(0:)
    integer :: i
    weigh = 0
    do i = lbound(v, 1), ubound(v, 1)
      weigh = weigh + (i + 1) * v(i)
    end do
  end function
  subroutine reverse(m)
    integer :: m(:, :)
    m(:, 1) = m(size(m, 1):1:-1, 1)
  end subroutine
end module
integer function answer()
  use sections
  integer :: a(-2:7), m(3, 4), i
  a = [(i * i, i = 1, 10)]
  m = 1
  m(2, :) = a(7:-2:-3)
  m(:, 2) = a(0:2)
  a(-1:7) = a(-2:6)
  call reverse(m(1:3:2, 2:))
  answer = weigh(a(::2)) + weigh(m(1, :)) + weigh(m(2, 4:1:-1)) + weigh(a(5:4))
end function
