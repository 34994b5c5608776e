! REQUIRES: flang
! RUN: %S/Inputs/compare.sh %slotsmith %s %t
module stacks
  type stack
    integer, allocatable :: items(:)
    character(:), allocatable :: name
  end type
contains
  function named(n) result(s)
    integer, intent(in) :: n
    type(stack) :: s
    s%name = repeat('ab', n) // trim(adjustl('  c '(mod(n, 2) + 1:)))
    allocate(s%items(n), source=n)
  end function
end module
integer function answer()
  use stacks
  type(stack) :: a, b(2)
  integer, allocatable :: spare(:)
  integer, pointer :: p(:), grid(:, :)
  integer :: status
  a = named(3)
  b = a
  b(1)%items(2) = 10
  b(2)%items = 2 * b(1)%items
  call move_alloc(b(2)%items, spare)
  allocate(p(6))
  p = [spare, a%items]
  grid(0:1, 1:3) => p
  deallocate(b(2)%items, stat=status)
  answer = sum(grid(1, :)) + 100 * len(b(2)%name) + 1000 * scan(a%name, 'c') + 10000 * status
  if (associated(p, p(1:6))) answer = -answer
  deallocate(p)
end function
