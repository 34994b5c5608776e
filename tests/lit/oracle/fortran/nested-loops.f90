! REQUIRES: flang
! RUN: %S/Inputs/compare.sh %slotsmith %s %t
integer function answer()
  real(8) :: a(4, 4), b(4, 4), c(4, 4)
  integer :: i, j, k
  do j = 1, 4
    do i = 4, 1, -1
      a(i, j) = i + 0.5d0 * j
      b(i, j) = i - j
    end do
  end do
  do concurrent (i = 1:4, j = 1:4)
    c(i, j) = 0
  end do
  rows: do i = 1, 4
    do j = 1, 4
      if (i == j) cycle
      if (i + j > 6) exit rows
      do k = 1, 4, 2
        c(i, j) = c(i, j) + (a(i, k) * b(k, j))
      end do
    end do
  end do rows
  answer = int(100 * c(2, 3) + 10 * c(3, 1)) + 1000 * i + 10000 * k
end function
