! REQUIRES: flang
! RUN: %S/Inputs/compare.sh %slotsmith %s %t
integer function answer()
  complex :: z, c
  complex(8) :: w(2)
  integer :: i
  c = (-0.5, 0.25)
  z = 0
  do i = 1, 3
    z = z * z + c
  end do
  w(1) = conjg(z) - c
  w(2) = -w(1) / (0d0, 2d0)
  w(2)%im = w(2)%im + abs((3.0, 4.0) * i)
  answer = int(4096 * real(w(2))) + int(4096 * aimag(w(2)))
  if (z /= c) answer = answer + 1
end function
