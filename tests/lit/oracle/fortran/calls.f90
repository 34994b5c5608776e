! REQUIRES: flang
! RUN: %S/Inputs/compare.sh %slotsmith %s %t
module callees
  integer :: calls = 0
contains
  recursive integer function gcd(a, b) result(r)
    integer, value :: a, b
    calls = calls + 1
    r = a
    if (b /= 0) r = gcd(b, mod(a, b))
  end function
  subroutine scale(n, v, by)
    integer :: n, v(n)
    integer, optional :: by
    if (present(by)) then
      v = v * by
    else
      v = -v
    end if
  end subroutine
  integer function next(x)
    integer :: x
    next = 3 * x + 1
  end function
end module
integer function answer()
  use callees
  integer :: v(6), total
  procedure(next), pointer :: f
  v = [1, 2, 3, 4, 5, 6]
  total = gcd(1071, 462)
  call scale(3, v(1:5:2), 7)
  call scale(2, v)
  call add(v(1))
  call add(v(5))
  f => next
  answer = total + 100 * calls + f(f(v(2)))
contains
  subroutine add(x)
    integer :: x
    total = 2 * total + x
  end subroutine
end function
