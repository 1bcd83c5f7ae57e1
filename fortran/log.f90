!> Passes lines of text from C to a Fortran procedure.
module dgmaxwell_log
  use, intrinsic :: iso_c_binding
  use dgmaxwell_binding
  use dgmaxwell_text
  implicit none
  private
  public :: dgm_log_fn, log_fn_c

  abstract interface
    subroutine dgm_log_fn(level, text)
      integer, intent(in) :: level
      character(*), intent(in) :: text
    end subroutine
  end interface

  type, extends(attachment), public :: log_callback
    procedure(dgm_log_fn), pointer, nopass :: receive => null()
  end type

contains

  recursive subroutine log_fn_c(user, level, text) bind(C, name="")
    type(c_ptr), value :: user
    integer(c_int), value :: level
    type(c_ptr), value :: text ! char
    type(log_callback), pointer :: callback
    call c_f_pointer(user, callback)
    call callback%receive(int(level), text_of(text))
  end subroutine
end module
