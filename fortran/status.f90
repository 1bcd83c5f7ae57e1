!> The statuses of dgmaxwell/context.h.
module dgmaxwell_status
  use, intrinsic :: iso_c_binding
  use dgmaxwell_text
  implicit none
  private
  public :: dgm_status_text

  integer, parameter, public :: DGM_OK = 0, DGM_ERR_INPUT = 1, DGM_ERR_MEMORY = 2, &
    DGM_ERR_OUTPUT = 3, DGM_ERR_DEVICE = 4, DGM_ERR_STATE = 5, DGM_ERR_NUMERICS = 6, &
    DGM_CANCELLED = 7

  interface
    pure type(c_ptr) function status_text_c(status) bind(C, name="dgm_status_text") ! char
      import
      integer(c_int), value :: status
    end function
  end interface

contains

  function dgm_status_text(status) result(text)
    integer, intent(in) :: status
    character(length_of(status_text_c(int(status, c_int)))) :: text
    text = text_of(status_text_c(int(status, c_int)))
  end function
end module
