!> The calls of dgmaxwell/run.h.
module dgmaxwell_run
  use, intrinsic :: iso_c_binding
  use dgmaxwell_binding
  use dgmaxwell_solver
  use dgmaxwell_status
  implicit none
  private
  public :: dgm_run_create, dgm_run_destroy, dgm_run_get_progress, dgm_run_advance, &
    dgm_run_get_resonances

  integer, parameter, public :: DGM_STOP_NOT_YET = 0, DGM_STOP_END_TIME = 1, DGM_STOP_SETTLED = 2, &
    DGM_STOP_UNSETTLED = 3

  type, extends(handle), public :: dgm_run
  end type

  type, bind(C), public :: dgm_progress
    integer(c_int) :: stop = DGM_STOP_NOT_YET
    integer(c_int64_t) :: steps = 0, expected_steps = 0
    real(c_double) :: time = 0, energy = 0
  end type

  type, bind(C), public :: dgm_resonance
    real(c_double) :: frequency, q, amplitude, error
  end type

  interface
    integer(c_int) function run_create_c(solver, run) bind(C, name="dgm_run_create")
      import
      type(c_ptr), value :: solver
      type(c_ptr), intent(out) :: run
    end function

    subroutine run_destroy_c(run) bind(C, name="dgm_run_destroy")
      import
      type(c_ptr), value :: run
    end subroutine

    integer(c_int) function run_get_progress_c(run, progress) bind(C, name="dgm_run_get_progress")
      import
      type(c_ptr), value :: run
      type(dgm_progress), intent(out) :: progress
    end function

    integer(c_int) function run_advance_c(run, progress) bind(C, name="dgm_run_advance")
      import
      type(c_ptr), value :: run
      type(dgm_progress), intent(out) :: progress
    end function

    integer(c_int) function run_get_resonances_c(run, resonances, count) &
      bind(C, name="dgm_run_get_resonances")
      import
      type(c_ptr), value :: run
      type(c_ptr), intent(out) :: resonances ! dgm_resonance
      integer(c_int), intent(out) :: count
    end function
  end interface

contains

  subroutine dgm_run_create(solver, run, status)
    type(dgm_solver), intent(in) :: solver
    type(dgm_run), intent(out) :: run
    integer, intent(out), optional :: status
    run%context = solver%context
    call report(solver, run_create_c(solver%ptr, run%ptr), status)
  end subroutine

  subroutine dgm_run_destroy(run)
    type(dgm_run), intent(inout) :: run
    call run_destroy_c(run%ptr)
    call forget(run)
  end subroutine

  subroutine dgm_run_get_progress(run, progress, status)
    type(dgm_run), intent(in) :: run
    type(dgm_progress), intent(out) :: progress
    integer, intent(out), optional :: status
    call report(run, run_get_progress_c(run%ptr, progress), status)
  end subroutine

  subroutine dgm_run_advance(run, progress, status)
    type(dgm_run), intent(in) :: run
    type(dgm_progress), intent(out) :: progress
    integer, intent(out), optional :: status
    call report(run, run_advance_c(run%ptr, progress), status)
  end subroutine

  !> `resonances` is the caller's own copy; it is empty after a failure.
  subroutine dgm_run_get_resonances(run, resonances, status)
    type(dgm_run), intent(in) :: run
    type(dgm_resonance), allocatable, intent(out) :: resonances(:)
    integer, intent(out), optional :: status
    type(dgm_resonance), pointer :: found(:)
    type(c_ptr) :: list
    integer(c_int) :: code, count
    code = run_get_resonances_c(run%ptr, list, count)
    if (code /= DGM_OK) count = 0
    allocate (resonances(count))
    if (count > 0) then
      call c_f_pointer(list, found, [count])
      resonances(:) = found
    end if
    call report(run, code, status)
  end subroutine
end module
