! REQUIRES: flang
! RUN: %S/Inputs/compare.sh %slotsmith %s %t
integer function checksum(text)
  character(*) :: text
  integer :: i
  checksum = len(text)
  do i = 1, len_trim(text)
    checksum = mod(checksum * 31 + ichar(text(i:i)), 100003)
  end do
end function
integer function answer()
  character(12) :: line
  character(3) :: words(3)
  integer :: checksum
  words = ['one', 'two', 'six']
  line = words(1) // '-' // words(3)
  line(5:5) = achar(70)
  answer = checksum(line) + checksum(words(2)(2:)) + index(line, 'ix')
  if (line == 'one-Fix') answer = answer + 1000000
  if (words(2) < words(3)) answer = -answer
end function
