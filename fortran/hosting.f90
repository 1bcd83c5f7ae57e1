!> The calls of dgmaxwell/embedding.h that lend a solver a device, a stream, memory or a callback.
module dgmaxwell_hosting
  use, intrinsic :: iso_c_binding
  use dgmaxwell_binding
  use dgmaxwell_context
  use dgmaxwell_solver
  implicit none
  private
  public :: dgm_context_set_device, dgm_solver_set_stream, dgm_solver_get_stream, &
    dgm_solver_allocate_in, dgm_solver_allocate_with, dgm_solver_set_progress, &
    dgm_allocate_fn, dgm_release_fn, dgm_progress_fn

  integer, parameter, public :: DGM_CURRENT_DEVICE = -1, DGM_BLOCK_ALIGNMENT = 256

  abstract interface
    type(c_ptr) function dgm_allocate_fn(bytes)
      import
      integer(c_int64_t), intent(in) :: bytes
    end function

    subroutine dgm_release_fn(block, bytes)
      import
      type(c_ptr), intent(in) :: block
      integer(c_int64_t), intent(in) :: bytes
    end subroutine

    !> True cancels.
    logical function dgm_progress_fn(steps, seconds)
      import
      integer(c_int64_t), intent(in) :: steps
      real(c_double), intent(in) :: seconds
    end function
  end interface

  type, extends(attachment) :: allocator
    procedure(dgm_allocate_fn), pointer, nopass :: take => null()
    procedure(dgm_release_fn), pointer, nopass :: give_back => null()
  end type

  type, extends(attachment) :: progress_callback
    procedure(dgm_progress_fn), pointer, nopass :: cancels => null()
  end type

  interface
    integer(c_int) function context_set_device_c(context, device) &
      bind(C, name="dgm_context_set_device")
      import
      type(c_ptr), value :: context
      integer(c_int), value :: device
    end function

    integer(c_int) function solver_set_stream_c(solver, stream) &
      bind(C, name="dgm_solver_set_stream")
      import
      type(c_ptr), value :: solver, stream
    end function

    integer(c_int) function solver_get_stream_c(solver, stream) &
      bind(C, name="dgm_solver_get_stream")
      import
      type(c_ptr), value :: solver
      type(c_ptr), intent(inout) :: stream
    end function

    integer(c_int) function solver_allocate_in_c(solver, block, bytes) &
      bind(C, name="dgm_solver_allocate_in")
      import
      type(c_ptr), value :: solver, block
      integer(c_int64_t), value :: bytes
    end function

    integer(c_int) function solver_allocate_with_c(solver, allocate, release, user) &
      bind(C, name="dgm_solver_allocate_with")
      import
      type(c_ptr), value :: solver, user
      type(c_funptr), value :: allocate, release
    end function

    integer(c_int) function solver_set_progress_c(solver, every, progress, user) &
      bind(C, name="dgm_solver_set_progress")
      import
      type(c_ptr), value :: solver, user
      integer(c_int64_t), value :: every
      type(c_funptr), value :: progress
    end function
  end interface

contains

  !> `device` is CUDA's own number, which counts from 0 in Fortran too.
  subroutine dgm_context_set_device(context, device, status)
    type(dgm_context), intent(in) :: context
    integer, intent(in) :: device
    integer, intent(out), optional :: status
    call report(context, context_set_device_c(context%ptr, int(device, c_int)), status)
  end subroutine

  subroutine dgm_solver_set_stream(solver, stream, status)
    type(dgm_solver), intent(in) :: solver
    type(c_ptr), intent(in) :: stream
    integer, intent(out), optional :: status
    call report(solver, solver_set_stream_c(solver%ptr, stream), status)
  end subroutine

  subroutine dgm_solver_get_stream(solver, stream, status)
    type(dgm_solver), intent(in) :: solver
    type(c_ptr), intent(out) :: stream
    integer, intent(out), optional :: status
    stream = c_null_ptr
    call report(solver, solver_get_stream_c(solver%ptr, stream), status)
  end subroutine

  subroutine dgm_solver_allocate_in(solver, block, bytes, status)
    type(dgm_solver), intent(in) :: solver
    type(c_ptr), intent(in) :: block
    integer(c_int64_t), intent(in) :: bytes
    integer, intent(out), optional :: status
    call report(solver, solver_allocate_in_c(solver%ptr, block, bytes), status)
  end subroutine

  subroutine dgm_solver_allocate_with(solver, allocate, release, status)
    type(dgm_solver), intent(inout) :: solver
    procedure(dgm_allocate_fn) :: allocate
    procedure(dgm_release_fn), optional :: release
    integer, intent(out), optional :: status
    type(allocator), pointer :: callbacks
    integer(c_int) :: code
    allocate (callbacks)
    callbacks%take => allocate
    if (present(release)) callbacks%give_back => release
    code = solver_allocate_with_c(solver%ptr, c_funloc(allocate_fn_c), c_funloc(release_fn_c), &
      c_loc(callbacks))
    call attach(solver, callbacks, code)
    call report(solver, code, status)
  end subroutine

  recursive type(c_ptr) function allocate_fn_c(user, bytes) bind(C, name="")
    type(c_ptr), value :: user
    integer(c_int64_t), value :: bytes
    type(allocator), pointer :: callbacks
    call c_f_pointer(user, callbacks)
    allocate_fn_c = callbacks%take(bytes)
  end function

  recursive subroutine release_fn_c(user, block, bytes) bind(C, name="")
    type(c_ptr), value :: user, block
    integer(c_int64_t), value :: bytes
    type(allocator), pointer :: callbacks
    call c_f_pointer(user, callbacks)
    if (associated(callbacks%give_back)) call callbacks%give_back(block, bytes)
  end subroutine

  subroutine dgm_solver_set_progress(solver, progress, every, status)
    type(dgm_solver), intent(inout) :: solver
    procedure(dgm_progress_fn), optional :: progress
    integer, intent(in), optional :: every
    integer, intent(out), optional :: status
    type(progress_callback), pointer :: callback
    integer(c_int64_t) :: steps
    integer(c_int) :: code
    steps = 0
    if (present(every)) steps = every
    if (present(progress)) then
      allocate (callback)
      callback%cancels => progress
      code = solver_set_progress_c(solver%ptr, steps, c_funloc(progress_fn_c), c_loc(callback))
      call attach(solver, callback, code)
    else
      code = solver_set_progress_c(solver%ptr, steps, c_null_funptr, c_null_ptr)
    end if
    call report(solver, code, status)
  end subroutine

  recursive integer(c_int) function progress_fn_c(user, steps, seconds) bind(C, name="")
    type(c_ptr), value :: user
    integer(c_int64_t), value :: steps
    real(c_double), value :: seconds
    type(progress_callback), pointer :: callback
    call c_f_pointer(user, callback)
    progress_fn_c = c_flag(callback%cancels(steps, seconds))
  end function
end module
