! REQUIRES: flang
! RUN: %S/Inputs/compare.sh %slotsmith %s %t
module figures
  type, abstract :: figure
    integer :: scale = 2
  contains
    procedure(measure), deferred :: area
  end type
  abstract interface
    integer function measure(self)
      import
      class(figure), intent(in) :: self
    end function
  end interface
  type, extends(figure) :: square
    integer :: side = 3
  contains
    procedure :: area => square_area
  end type
  type, extends(square) :: cube
  contains
    procedure :: area => cube_area
  end type
contains
  integer function square_area(self)
    class(square), intent(in) :: self
    square_area = self%scale * self%side**2
  end function
  integer function cube_area(self)
    class(cube), intent(in) :: self
    cube_area = 6 * self%square%area()
  end function
end module
integer function answer()
  use figures
  class(figure), allocatable :: f
  class(*), allocatable :: anything
  allocate(square :: f)
  answer = f%area()
  f = cube(5, 4)
  answer = answer + f%area()
  select type (f)
  type is (square)
    answer = 0
  class is (square)
    answer = answer + 1000 * f%side
  end select
  allocate(anything, source=7)
  select type (anything)
  type is (real)
    answer = 0
  type is (integer)
    answer = answer * anything
  end select
end function
