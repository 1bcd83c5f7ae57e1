!> Strings to and from C.
!>
!> No function of the binding has a result of deferred length: gfortran keeps that length in a
!> static variable of the caller, which threads would share.
module dgmaxwell_text
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: c_text, c_text_or_null, length_of, text_of

  interface
    pure integer(c_size_t) function strlen(text) bind(C, name="strlen")
      import
      type(c_ptr), value :: text
    end function
  end interface

contains

  !> Trailing blanks are padding, as in a file name given to `open`.
  pure function c_text(text)
    character(*), intent(in) :: text
    character(len_trim(text) + 1, c_char) :: c_text
    c_text = text(:len_trim(text)) // c_null_char
  end function

  !> An optional string, as a pointer into the caller's `copy`.
  type(c_ptr) function c_text_or_null(text, copy)
    character(*), intent(in), optional :: text
    character(kind=c_char), allocatable, target, intent(inout) :: copy(:)
    c_text_or_null = c_null_ptr
    if (.not. present(text)) return
    copy = transfer(c_text(text), [c_null_char])
    c_text_or_null = c_loc(copy)
  end function

  !> NULL counts as an empty string.
  pure integer function length_of(string)
    type(c_ptr), intent(in) :: string
    length_of = 0
    if (c_associated(string)) length_of = int(strlen(string))
  end function

  function text_of(string) result(text)
    type(c_ptr), intent(in) :: string
    character(length_of(string)) :: text
    character(kind=c_char), pointer :: letters(:)
    integer :: i
    if (len(text) == 0) return
    call c_f_pointer(string, letters, [len(text)])
    do i = 1, len(text)
      text(i:i) = letters(i)
    end do
  end function
end module
