! REQUIRES: flang
! RUN: %S/Inputs/compare.sh %slotsmith %s %t
module shapes
  type point
    integer(1) :: tag = 3
    real(8) :: at(2) = [1d0, 2d0]
  end type
  type node
    type(point) :: p
    integer :: weight
    type(node), pointer :: next => null()
  end type
end module
integer function answer()
  use shapes
  type(node), target :: nodes(3)
  type(node), pointer :: walk
  type(point) :: q
  integer :: i
  do i = 1, 3
    q%at(2) = q%at(2) * i
    nodes(i)%p = q
    nodes(i)%weight = 10 * i
    if (i < 3) nodes(i)%next => nodes(i + 1)
  end do
  answer = sum(nodes%weight)
  walk => nodes(1)
  do while (associated(walk))
    answer = answer * 3 + walk%weight + int(walk%p%at(2)) + walk%p%tag
    walk => walk%next
  end do
end function
