! REQUIRES: flang
! RUN: %S/Inputs/compare.sh %slotsmith %s %t
integer function answer()
  integer :: m(3, 4), t(4, 3), v(4), where_(2), i
  real :: x(5)
  m = reshape([(mod(i * 7, 11), i = 1, 12)], [3, 4])
  t = transpose(m)
  v = sum(m, dim=1) + maxval(t, dim=2) + count(m > 4, dim=1)
  x = [(0.1 * i, i = 1, 5)]
  where (v > 25)
    v = v - 20
  elsewhere
    v = -v
  end where
  forall (i = 1:3) m(i, i) = m(4 - i, 4)
  where_ = maxloc(m)
  answer = dot_product(v, t(:, 2)) + sum(matmul(m, t)) + product(matmul(m, v), mask=m(:, 1) > 3)
  answer = answer + where_(1) + 10 * where_(2) + 100 * minloc(v, dim=1) + minval(m) + int(1e6 * sum(x))
  answer = answer + sum(pack(m, m > 5)) + sum(spread(v, 1, 2) * m(2:, :)) + int(10 * modulo(-x(5), 0.3))
  answer = answer + sum(matmul(transpose(m), m)) + sum(cshift(v, 1) * v) + sum(eoshift(m, -1, dim=2) * m)
  if (any(m == 10) .and. .not. all(v > 0)) answer = -answer
end function
