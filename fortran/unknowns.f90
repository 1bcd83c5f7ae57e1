!> The calls of dgmaxwell/operator.h that move a field's unknowns. `values` has rank 1 or 2, and
!> holds the whole field or, given `first`, the unknowns from it.
module dgmaxwell_unknowns
  use, intrinsic :: iso_c_binding
  use dgmaxwell_binding
  use dgmaxwell_solver
  implicit none
  private
  public :: dgm_solver_set_unknowns, dgm_solver_get_unknowns, dgm_solver_evaluate_rates, &
    dgm_solver_evaluate_free_rates, dgm_solver_get_rates, first_unknown

  integer, parameter, public :: DGM_WHOLE_FIELD = -1

  interface dgm_solver_set_unknowns
    module procedure set_unknowns_1, set_unknowns_2
  end interface

  interface dgm_solver_get_unknowns
    module procedure get_unknowns_1, get_unknowns_2
  end interface

  interface dgm_solver_get_rates
    module procedure get_rates_1, get_rates_2
  end interface

  interface
    integer(c_int) function solver_set_unknowns_c(solver, field, first, count, values) &
      bind(C, name="dgm_solver_set_unknowns")
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: field
      integer(c_int64_t), value :: first, count
      real(c_double), intent(in) :: values(*)
    end function

    integer(c_int) function solver_get_unknowns_c(solver, field, first, count, values) &
      bind(C, name="dgm_solver_get_unknowns")
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: field
      integer(c_int64_t), value :: first, count
      real(c_double), intent(inout) :: values(*)
    end function

    integer(c_int) function solver_get_rates_c(solver, field, first, count, values) &
      bind(C, name="dgm_solver_get_rates")
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: field
      integer(c_int64_t), value :: first, count
      real(c_double), intent(inout) :: values(*)
    end function

    integer(c_int) function solver_evaluate_rates_c(solver, time, signals, amplitudes) &
      bind(C, name="dgm_solver_evaluate_rates")
      import
      type(c_ptr), value :: solver
      real(c_double), value :: time
      integer(c_int), value :: signals
      real(c_double), intent(in) :: amplitudes(*)
    end function

    integer(c_int) function solver_evaluate_free_rates_c(solver) &
      bind(C, name="dgm_solver_evaluate_free_rates")
      import
      type(c_ptr), value :: solver
    end function
  end interface

contains

  subroutine set_unknowns_1(solver, field, values, first, status)
    type(dgm_solver), intent(in) :: solver
    integer, intent(in) :: field
    real(c_double), intent(in) :: values(:)
    integer, intent(in), optional :: first
    integer, intent(out), optional :: status
    call report(solver, solver_set_unknowns_c(solver%ptr, int(field, c_int), &
      first_unknown(first), size(values, kind=c_int64_t), values), status)
  end subroutine

  subroutine set_unknowns_2(solver, field, values, first, status)
    type(dgm_solver), intent(in) :: solver
    integer, intent(in) :: field
    real(c_double), intent(in) :: values(:, :)
    integer, intent(in), optional :: first
    integer, intent(out), optional :: status
    call report(solver, solver_set_unknowns_c(solver%ptr, int(field, c_int), &
      first_unknown(first), size(values, kind=c_int64_t), values), status)
  end subroutine

  subroutine get_unknowns_1(solver, field, values, first, status)
    type(dgm_solver), intent(in) :: solver
    integer, intent(in) :: field
    real(c_double), intent(inout) :: values(:)
    integer, intent(in), optional :: first
    integer, intent(out), optional :: status
    call report(solver, solver_get_unknowns_c(solver%ptr, int(field, c_int), &
      first_unknown(first), size(values, kind=c_int64_t), values), status)
  end subroutine

  subroutine get_unknowns_2(solver, field, values, first, status)
    type(dgm_solver), intent(in) :: solver
    integer, intent(in) :: field
    real(c_double), intent(inout) :: values(:, :)
    integer, intent(in), optional :: first
    integer, intent(out), optional :: status
    call report(solver, solver_get_unknowns_c(solver%ptr, int(field, c_int), &
      first_unknown(first), size(values, kind=c_int64_t), values), status)
  end subroutine

  subroutine get_rates_1(solver, field, values, first, status)
    type(dgm_solver), intent(in) :: solver
    integer, intent(in) :: field
    real(c_double), intent(inout) :: values(:)
    integer, intent(in), optional :: first
    integer, intent(out), optional :: status
    call report(solver, solver_get_rates_c(solver%ptr, int(field, c_int), &
      first_unknown(first), size(values, kind=c_int64_t), values), status)
  end subroutine

  subroutine get_rates_2(solver, field, values, first, status)
    type(dgm_solver), intent(in) :: solver
    integer, intent(in) :: field
    real(c_double), intent(inout) :: values(:, :)
    integer, intent(in), optional :: first
    integer, intent(out), optional :: status
    call report(solver, solver_get_rates_c(solver%ptr, int(field, c_int), &
      first_unknown(first), size(values, kind=c_int64_t), values), status)
  end subroutine

  subroutine dgm_solver_evaluate_rates(solver, time, amplitudes, status)
    type(dgm_solver), intent(in) :: solver
    real(c_double), intent(in) :: time
    real(c_double), intent(in), optional :: amplitudes(:)
    integer, intent(out), optional :: status
    integer(c_int) :: code
    if (present(amplitudes)) then
      code = solver_evaluate_rates_c(solver%ptr, time, size(amplitudes, kind=c_int), amplitudes)
    else
      code = solver_evaluate_rates_c(solver%ptr, time, 0_c_int, [0.0_c_double])
    end if
    call report(solver, code, status)
  end subroutine

  subroutine dgm_solver_evaluate_free_rates(solver, status)
    type(dgm_solver), intent(in) :: solver
    integer, intent(out), optional :: status
    call report(solver, solver_evaluate_free_rates_c(solver%ptr), status)
  end subroutine

  integer(c_int64_t) function first_unknown(first)
    integer, intent(in), optional :: first
    first_unknown = DGM_WHOLE_FIELD
    if (present(first)) first_unknown = first
  end function
end module
