! REQUIRES: flang
! RUN: %S/Inputs/compare.sh %slotsmith %s %t
integer function answer()
  real(8) :: a(2, 2), v(4), x
  complex(8) :: z(3), w
  integer :: k(5), found(2), n
  a = reshape([3d0, 4d0, 5d0, 12d0], [2, 2])
  v(1:2) = norm2(a, 1)
  answer = nint(100 * norm2(a)) + nint(v(1) * 3 + v(2))
  k = [7, 2, 9, 2, 5]
  found = findloc(a, 5d0)
  answer = answer * 7 + found(1) + 3 * found(2) + 9 * findloc(k, 2, 1, back=.true.)
  found = findloc(a, 4d0, 2, mask=a > 0)
  answer = answer * 3 + found(1) + 2 * found(2)
  v = unpack([1d0, 2d0], k(1:4) == 2, -5d0)
  answer = answer * 3 + nint(dot_product(v, [1d0, 2d0, 4d0, 8d0]))
  z = [(1, 2), (3, -1), (0, 4)]
  w = sum(z, k(1:3) > 2) + product(z) + dot_product(z, z(3:1:-1))
  answer = answer * 3 + nint(real(w) + 5 * aimag(w))
  x = a(2, 2)
  n = k(2)
  answer = answer * 3 + exponent(x) + nint(8 * fraction(x) + scale(x, n) + set_exponent(x, n))
  answer = answer + exponent(spacing(x)) + exponent(rrspacing(x))
end function
