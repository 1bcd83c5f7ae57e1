!> The calls of dgmaxwell/spectra.h. Each C row of a table is a column here.
module dgmaxwell_spectra
  use, intrinsic :: iso_c_binding
  use dgmaxwell_binding
  use dgmaxwell_problem
  use dgmaxwell_solver
  use dgmaxwell_status
  use dgmaxwell_text
  implicit none
  private
  public :: dgm_problem_request_output, dgm_problem_add_flux, dgm_solver_get_output_shape, &
    dgm_solver_get_output

  integer, parameter, public :: DGM_OUTPUT_RCS = 0, DGM_OUTPUT_CROSS_SECTIONS = 1, &
    DGM_OUTPUT_FAR_FIELD = 2, DGM_OUTPUT_FLUX = 3

  interface
    integer(c_int) function problem_request_output_c(problem, output, frequency_count, &
      frequencies, theta_count, thetas, phi_count, phis) bind(C, name="dgm_problem_request_output")
      import
      type(c_ptr), value :: problem
      integer(c_int), value :: output, frequency_count, theta_count, phi_count
      real(c_double), intent(in) :: frequencies(*), thetas(*), phis(*)
    end function

    integer(c_int) function problem_add_flux_c(problem, name, surface) &
      bind(C, name="dgm_problem_add_flux")
      import
      type(c_ptr), value :: problem
      character(kind=c_char), intent(in) :: name(*), surface(*)
    end function

    integer(c_int) function solver_get_output_shape_c(solver, output, rows, columns) &
      bind(C, name="dgm_solver_get_output_shape")
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: output
      integer(c_int64_t), intent(out) :: rows
      integer(c_int), intent(out) :: columns
    end function

    integer(c_int) function solver_get_output_c(solver, output, rows, columns, table) &
      bind(C, name="dgm_solver_get_output")
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: output, columns
      integer(c_int64_t), value :: rows
      real(c_double), intent(inout) :: table(*)
    end function
  end interface

contains

  !> A list that is left out takes its default.
  subroutine dgm_problem_request_output(problem, output, frequencies, thetas, phis, status)
    type(dgm_problem), intent(in) :: problem
    integer, intent(in) :: output
    real(c_double), intent(in), optional :: frequencies(:), thetas(:), phis(:)
    integer, intent(out), optional :: status
    associate (f => listed(frequencies), t => listed(thetas), p => listed(phis))
      call report(problem, problem_request_output_c(problem%ptr, int(output, c_int), &
        size(f, kind=c_int), f, size(t, kind=c_int), t, size(p, kind=c_int), p), status)
    end associate
  end subroutine

  function listed(values) result(list)
    real(c_double), intent(in), optional :: values(:)
    real(c_double), allocatable :: list(:)
    if (present(values)) then
      allocate (list, source=values)
    else
      allocate (list(0))
    end if
  end function

  subroutine dgm_problem_add_flux(problem, name, surface, status)
    type(dgm_problem), intent(in) :: problem
    character(*), intent(in) :: name, surface
    integer, intent(out), optional :: status
    call report(problem, problem_add_flux_c(problem%ptr, c_text(name), c_text(surface)), status)
  end subroutine

  subroutine dgm_solver_get_output_shape(solver, output, rows, columns, status)
    type(dgm_solver), intent(in) :: solver
    integer, intent(in) :: output
    integer(c_int64_t), intent(out) :: rows
    integer(c_int), intent(out) :: columns
    integer, intent(out), optional :: status
    call report(solver, solver_get_output_shape_c(solver%ptr, int(output, c_int), rows, columns), &
      status)
  end subroutine

  !> Allocates `table(columns, rows)`, which is empty after a failure.
  subroutine dgm_solver_get_output(solver, output, table, status)
    type(dgm_solver), intent(in) :: solver
    integer, intent(in) :: output
    real(c_double), allocatable, intent(out) :: table(:, :)
    integer, intent(out), optional :: status
    integer(c_int64_t) :: rows
    integer(c_int) :: code, columns
    code = solver_get_output_shape_c(solver%ptr, int(output, c_int), rows, columns)
    if (code == DGM_OK) then
      allocate (table(columns, rows))
      code = solver_get_output_c(solver%ptr, int(output, c_int), rows, columns, table)
      if (code /= DGM_OK) deallocate (table)
    end if
    if (code /= DGM_OK) allocate (table(0, 0))
    call report(solver, code, status)
  end subroutine
end module
