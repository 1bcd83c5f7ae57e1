!> Stepping with sources whose values the host supplies, from dgmaxwell/solver.h.
module dgmaxwell_driven
  use, intrinsic :: iso_c_binding
  use dgmaxwell_binding
  use dgmaxwell_solver
  use dgmaxwell_status
  implicit none
  private
  public :: dgm_solver_step_driven

  !> amplitudes(3, signals) takes one step, and amplitudes(3, signals, steps) several.
  interface dgm_solver_step_driven
    module procedure one_step, several_steps
  end interface

  interface
    integer(c_int) function solver_step_driven_c(solver, steps, signals, amplitudes) &
      bind(C, name="dgm_solver_step_driven")
      import
      type(c_ptr), value :: solver
      integer(c_int64_t), value :: steps
      integer(c_int), value :: signals
      real(c_double), intent(in) :: amplitudes(*)
    end function
  end interface

contains

  subroutine one_step(solver, amplitudes, status)
    type(dgm_solver), intent(in) :: solver
    real(c_double), intent(in) :: amplitudes(:, :)
    integer, intent(out), optional :: status
    integer(c_int) :: code
    code = DGM_OK
    call check_shape(solver, 'amplitudes', shape(amplitudes), [3, ANY_EXTENT], code)
    if (code == DGM_OK) &
      code = solver_step_driven_c(solver%ptr, 1_c_int64_t, size(amplitudes, 2, c_int), amplitudes)
    call report(solver, code, status)
  end subroutine

  subroutine several_steps(solver, amplitudes, status)
    type(dgm_solver), intent(in) :: solver
    real(c_double), intent(in) :: amplitudes(:, :, :)
    integer, intent(out), optional :: status
    integer(c_int) :: code
    code = DGM_OK
    call check_shape(solver, 'amplitudes', shape(amplitudes), [3, ANY_EXTENT, ANY_EXTENT], code)
    if (code == DGM_OK) code = solver_step_driven_c(solver%ptr, size(amplitudes, 3, c_int64_t), &
      size(amplitudes, 2, c_int), amplitudes)
    call report(solver, code, status)
  end subroutine
end module
