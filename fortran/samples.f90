!> The calls of dgmaxwell/solver.h that deliver the probes' samples. Each C row is a column here:
!> rows(:, k) is the time, then Ex, Ey, Ez, Hx, Hy, Hz of each probe, or an operator's recorded unknowns.
module dgmaxwell_samples
  use, intrinsic :: iso_c_binding
  use dgmaxwell_binding
  use dgmaxwell_solver
  use dgmaxwell_status
  implicit none
  private
  public :: dgm_solver_read_samples, dgm_solver_set_sink, dgm_samples_fn

  abstract interface
    subroutine dgm_samples_fn(rows)
      import
      real(c_double), intent(in) :: rows(:, :)
    end subroutine
  end interface

  type, extends(attachment) :: sink_callback
    procedure(dgm_samples_fn), pointer, nopass :: receive => null()
    integer :: width = 0
  end type

  interface
    integer(c_int) function solver_read_samples_c(solver, capacity, rows, count) &
      bind(C, name="dgm_solver_read_samples")
      import
      type(c_ptr), value :: solver
      integer(c_int64_t), value :: capacity
      real(c_double), intent(inout) :: rows(*)
      integer(c_int64_t), intent(out) :: count
    end function

    integer(c_int) function solver_set_sink_c(solver, sink, user) &
      bind(C, name="dgm_solver_set_sink")
      import
      type(c_ptr), value :: solver, user
      type(c_funptr), value :: sink
    end function
  end interface

contains

  subroutine dgm_solver_read_samples(solver, rows, count, status)
    type(dgm_solver), intent(in) :: solver
    real(c_double), intent(inout) :: rows(:, :)
    integer, intent(out) :: count
    integer, intent(out), optional :: status
    integer(c_int64_t) :: written
    integer(c_int) :: code
    code = DGM_OK
    count = 0
    call check_shape(solver, 'rows', shape(rows), [row_width(solver), ANY_EXTENT], code)
    if (code == DGM_OK) &
      code = solver_read_samples_c(solver%ptr, size(rows, 2, c_int64_t), rows, written)
    if (code == DGM_OK) count = int(written)
    call report(solver, code, status)
  end subroutine

  subroutine dgm_solver_set_sink(solver, sink, status)
    type(dgm_solver), intent(inout) :: solver
    procedure(dgm_samples_fn), optional :: sink
    integer, intent(out), optional :: status
    type(sink_callback), pointer :: callback
    integer(c_int) :: code
    if (present(sink)) then
      allocate (callback)
      callback%receive => sink
      callback%width = row_width(solver)
      code = solver_set_sink_c(solver%ptr, c_funloc(samples_fn_c), c_loc(callback))
      call attach(solver, callback, code)
    else
      code = solver_set_sink_c(solver%ptr, c_null_funptr, c_null_ptr)
    end if
    call report(solver, code, status)
  end subroutine

  recursive subroutine samples_fn_c(user, count, rows) bind(C, name="")
    type(c_ptr), value :: user
    integer(c_int64_t), value :: count
    type(c_ptr), value :: rows ! double
    type(sink_callback), pointer :: callback
    real(c_double), pointer :: table(:, :)
    call c_f_pointer(user, callback)
    call c_f_pointer(rows, table, [callback%width, int(count)])
    call callback%receive(table)
  end subroutine

  !> A null solver has no plan; the call that follows reports it.
  integer function row_width(solver)
    type(dgm_solver), intent(in) :: solver
    type(dgm_plan) :: plan
    integer :: status
    call dgm_solver_get_plan(solver, plan, status)
    row_width = ANY_EXTENT
    if (status /= DGM_OK) return
    row_width = 1 + merge(6, 1, plan%nodes_per_element > 0)*plan%probes
  end function
end module
