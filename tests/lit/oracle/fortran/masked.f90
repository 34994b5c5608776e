! REQUIRES: flang
! RUN: %S/Inputs/compare.sh %slotsmith %s %t
integer function answer()
  integer :: a(6), b(6), m(3, 3), order(3), i, j
  logical :: flags(6)
  a = [4, 0, 9, -2, 0, 7]
  b = 100
  ! Only the elements that a mask lets through are divided.
  where (a /= 0)
    b = 60 / a
    where (a > 5) b = b + sum(a * 2)
  elsewhere (b > 0 .and. [(i, i = 1, 6)] > 3)
    b = -1
  elsewhere
    b = -2
  end where
  ! Every right side is evaluated before any element changes.
  forall (i = 2:6) a(i) = a(i - 1) + i
  m = reshape([(i * i, i = 1, 9)], [3, 3])
  forall (i = 1:3, j = 3:1:-1, i /= j)
    m(i, j) = m(j, i)
    m(i, j) = m(i, j) + 10 * m(j, i)
  end forall
  forall (i = 1:3)
    where (m(:, i) > 100) m(:, i) = i
  end forall
  order = [5, 1, 3]
  a(order) = a(1:3) * 3
  flags = .false.
  where (a > b) flags = .true.
  answer = count(flags)
  do i = 1, 6
    answer = mod(answer * 31 + a(i) * 7 + b(i), 1000003)
  end do
  answer = answer + sum(m * reshape([(i, i = 1, 9)], [3, 3]))
end function
