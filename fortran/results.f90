!> The calls of dgmaxwell/results.h.
module dgmaxwell_results
  use, intrinsic :: iso_c_binding
  use dgmaxwell_binding
  use dgmaxwell_case
  use dgmaxwell_context
  use dgmaxwell_log
  use dgmaxwell_run
  use dgmaxwell_solver
  use dgmaxwell_text
  implicit none
  private
  public :: dgm_describe_plan, dgm_results_check_folder, dgm_results_create, dgm_results_update, &
    dgm_results_finish, dgm_results_destroy

  type, extends(handle), public :: dgm_results
  end type

  interface
    integer(c_int) function describe_plan_c(solver, run, print, user) &
      bind(C, name="dgm_describe_plan")
      import
      type(c_ptr), value :: solver, run, user
      type(c_funptr), value :: print
    end function

    integer(c_int) function results_check_folder_c(context, folder, overwrite) &
      bind(C, name="dgm_results_check_folder")
      import
      type(c_ptr), value :: context
      character(kind=c_char), intent(in) :: folder(*)
      integer(c_int), value :: overwrite
    end function

    integer(c_int) function results_create_c(solver, run, loaded, folder, overwrite, results) &
      bind(C, name="dgm_results_create")
      import
      type(c_ptr), value :: solver, run, loaded
      character(kind=c_char), intent(in) :: folder(*)
      integer(c_int), value :: overwrite
      type(c_ptr), intent(out) :: results
    end function

    integer(c_int) function results_update_c(results) bind(C, name="dgm_results_update")
      import
      type(c_ptr), value :: results
    end function

    integer(c_int) function results_finish_c(results, outcome, setup_seconds, stepping_seconds) &
      bind(C, name="dgm_results_finish")
      import
      type(c_ptr), value :: results
      integer(c_int), value :: outcome
      real(c_double), value :: setup_seconds, stepping_seconds
    end function

    subroutine results_destroy_c(results) bind(C, name="dgm_results_destroy")
      import
      type(c_ptr), value :: results
    end subroutine
  end interface

contains

  subroutine dgm_describe_plan(solver, run, print, status)
    type(dgm_solver), intent(in) :: solver
    type(dgm_run), intent(in) :: run
    procedure(dgm_log_fn) :: print
    integer, intent(out), optional :: status
    type(log_callback), target :: callback
    callback%receive => print
    call report(solver, describe_plan_c(solver%ptr, run%ptr, c_funloc(log_fn_c), c_loc(callback)), &
      status)
  end subroutine

  subroutine dgm_results_check_folder(context, folder, overwrite, status)
    type(dgm_context), intent(in) :: context
    character(*), intent(in) :: folder
    logical, intent(in), optional :: overwrite
    integer, intent(out), optional :: status
    call report(context, results_check_folder_c(context%ptr, c_text(folder), c_flag(overwrite)), &
      status)
  end subroutine

  subroutine dgm_results_create(solver, run, folder, results, loaded, overwrite, status)
    type(dgm_solver), intent(in) :: solver
    type(dgm_run), intent(in) :: run
    character(*), intent(in) :: folder
    type(dgm_results), intent(out) :: results
    type(dgm_case), intent(in), optional :: loaded
    logical, intent(in), optional :: overwrite
    integer, intent(out), optional :: status
    type(c_ptr) :: recorded
    recorded = c_null_ptr
    if (present(loaded)) recorded = loaded%ptr
    results%context = solver%context
    call report(solver, results_create_c(solver%ptr, run%ptr, recorded, c_text(folder), &
      c_flag(overwrite), results%ptr), status)
  end subroutine

  subroutine dgm_results_update(results, status)
    type(dgm_results), intent(in) :: results
    integer, intent(out), optional :: status
    call report(results, results_update_c(results%ptr), status)
  end subroutine

  subroutine dgm_results_finish(results, outcome, setup_seconds, stepping_seconds, status)
    type(dgm_results), intent(in) :: results
    integer, intent(in) :: outcome
    real(c_double), intent(in) :: setup_seconds, stepping_seconds
    integer, intent(out), optional :: status
    call report(results, &
      results_finish_c(results%ptr, int(outcome, c_int), setup_seconds, stepping_seconds), status)
  end subroutine

  subroutine dgm_results_destroy(results)
    type(dgm_results), intent(inout) :: results
    call results_destroy_c(results%ptr)
    call forget(results)
  end subroutine
end module
