! REQUIRES: flang
! RUN: %S/Inputs/compare.sh %slotsmith %s %t
integer function classify(n, flag)
  integer :: n
  logical :: flag
  select case (n)
  case (:-1)
    classify = 1
  case (0, 2)
    classify = 2
  case (3:5)
    classify = 3
  case (8:)
    classify = 4
  case default
    classify = 5
  end select
  if (flag .neqv. n > 4) classify = classify + 1
  goto (10, 20), n
  return
10 classify = classify + 2
20 classify = classify - 1
end function
integer function answer()
  integer :: i, classify
  answer = 0
  do i = -1, 8
    answer = answer * 7 + classify(i, mod(i, 2) == 0)
  end do
end function
