! REQUIRES: flang
! RUN: %S/Inputs/compare.sh %slotsmith %s %t
subroutine grow(v)
  integer, allocatable :: v(:)
  v = [v, size(v)]
end subroutine
integer function answer()
  interface
    subroutine grow(v)
      integer, allocatable :: v(:)
    end subroutine
  end interface
  integer, allocatable :: v(:), w(:)
  real, allocatable :: m(:, :)
  integer :: i
  allocate(v(0:2), m(2, -1:1))
  v = 5
  m = 1.5
  do i = 1, 3
    call grow(v)
  end do
  w = v * 2
  deallocate(v)
  answer = w(6) + 100 * size(w) + 1000 * lbound(m, 2) + int(m(2, 1) * 2)
  if (.not. allocated(v)) answer = answer * 2
end function
