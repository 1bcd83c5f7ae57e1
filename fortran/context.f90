!> The calls of dgmaxwell/context.h.
module dgmaxwell_context
  use, intrinsic :: iso_c_binding
  use dgmaxwell_binding
  use dgmaxwell_log
  use dgmaxwell_status
  use dgmaxwell_text
  implicit none
  private
  public :: dgm_version, dgm_context_create, dgm_context_destroy, dgm_context_message, &
    dgm_context_set_message, dgm_context_set_numbering, dgm_context_set_log, dgm_log_fn

  integer, parameter, public :: DGM_LOG_NOTE = 0, DGM_LOG_WARNING = 1

  type, extends(handle), public :: dgm_context
  end type

  interface
    pure type(c_ptr) function version_c() bind(C, name="dgm_version") ! char
      import
    end function

    integer(c_int) function context_create_c(context) bind(C, name="dgm_context_create")
      import
      type(c_ptr), intent(out) :: context
    end function

    subroutine context_destroy_c(context) bind(C, name="dgm_context_destroy")
      import
      type(c_ptr), value :: context
    end subroutine

    integer(c_int) function context_set_numbering_c(context, first_index) &
      bind(C, name="dgm_context_set_numbering")
      import
      type(c_ptr), value :: context
      integer(c_int), value :: first_index
    end function

    integer(c_int) function context_set_log_c(context, log, user) &
      bind(C, name="dgm_context_set_log")
      import
      type(c_ptr), value :: context, user
      type(c_funptr), value :: log
    end function
  end interface

contains

  function dgm_version() result(text)
    character(length_of(version_c())) :: text
    text = text_of(version_c())
  end function

  subroutine dgm_context_create(context, status)
    type(dgm_context), intent(out) :: context
    integer, intent(out), optional :: status
    integer(c_int) :: code
    code = context_create_c(context%ptr)
    if (code == DGM_OK) code = context_set_numbering_c(context%ptr, 1_c_int)
    context%context = context%ptr
    call report(context, code, status)
  end subroutine

  subroutine dgm_context_destroy(context)
    type(dgm_context), intent(inout) :: context
    call context_destroy_c(context%ptr)
    call forget(context)
  end subroutine

  function dgm_context_message(context) result(text)
    type(dgm_context), intent(in) :: context
    character(length_of(context_message_c(context%ptr))) :: text
    text = text_of(context_message_c(context%ptr))
  end function

  subroutine dgm_context_set_message(context, text, status)
    type(dgm_context), intent(in) :: context
    character(*), intent(in) :: text
    integer, intent(out), optional :: status
    call report(context, context_set_message_c(context%ptr, c_text(text)), status)
  end subroutine

  !> A context made in Fortran counts from 1 already.
  subroutine dgm_context_set_numbering(context, first_index, status)
    type(dgm_context), intent(in) :: context
    integer, intent(in) :: first_index
    integer, intent(out), optional :: status
    call report(context, context_set_numbering_c(context%ptr, int(first_index, c_int)), status)
  end subroutine

  subroutine dgm_context_set_log(context, log, status)
    type(dgm_context), intent(inout) :: context
    procedure(dgm_log_fn), optional :: log
    integer, intent(out), optional :: status
    type(log_callback), pointer :: callback
    integer(c_int) :: code
    if (present(log)) then
      allocate (callback)
      callback%receive => log
      code = context_set_log_c(context%ptr, c_funloc(log_fn_c), c_loc(callback))
      call attach(context, callback, code)
    else
      code = context_set_log_c(context%ptr, c_null_funptr, c_null_ptr)
    end if
    call report(context, code, status)
  end subroutine
end module
