! REQUIRES: flang
! RUN: %S/Inputs/compare.sh %slotsmith %s %t
integer function answer()
  implicit none
  integer, volatile :: v
  integer :: i, s, a(10), t
  real(8) :: x
  complex :: z
  v = 3; s = 0
  do concurrent (i=1:10) local(t)
    t = i*i; a(i) = t
  end do
  do concurrent (i=1:10, a(i) > 10) reduce(+:s)
    s = s + a(i)
  end do
  block
    integer :: w(v)
    w = 4
    s = s + sum(w)
  end block
  associate (q => a(2:8:3))
    q = q + 1
  end associate
  x = sqrt(2d0)**3 + exp(1d0) + sign(1d0,-2d0) + max(1d0, dble(v)) + atan2(1d0,dble(v))
  z = cmplx(v, 2); z = exp(z) + z**2 + sqrt(z)
  answer = s + a(5) + nint(x*100) + floor(x) + ceiling(x) &
    + 2**v + transfer(real(v), 1)/1000 + popcnt(v) + leadz(v) &
    + int(real(z)) + merge(1,2,v>2) + modulo(-v,5) + ibits(s,1,3) &
    + int(aint(x)) + int(anint(x)) + ishftc(s,2)
end function
