!> The same loop on the library. This file is the whole port.
module prism_on_library
  use dgmaxwell
  use prism_mesh, only: dp
  use prism_model
  implicit none
  private
  public :: make_operator, run_on_library

  integer, parameter, public :: E_FIELD = 1, H_FIELD = 2
  integer, parameter :: chunk = 4096

contains

  subroutine make_operator(context, p, drive, options, op)
    type(dgm_context), intent(in) :: context
    type(model), intent(in) :: p
    real(dp), intent(in) :: drive !< The port's amplitude.
    type(dgm_options), intent(in) :: options
    type(dgm_operator), intent(out) :: op
    integer, parameter :: E = E_FIELD, H = H_FIELD
    integer :: a, b
    call dgm_operator_create(context, 2, op, options)
    call dgm_operator_add_elements(op, p%elements, [9, 9])
    call dgm_operator_add_source(op, dgm_waveform(DGM_WAVEFORM_GAUSSIAN, drive, delay, width, &
      carrier), H, p%port_elements, p%port_current)
    call dgm_operator_record(op, E, p%port_edges)
    do a = 1, p%elements, chunk
      b = min(a + chunk - 1, p%elements)
      call dgm_operator_begin_chunk(op, a, b - a + 1)
      call dgm_operator_set_inverse_mass(op, E, p%inverse_mass(:, :, a:b), scales=1/p%eps(a:b))
      call dgm_operator_set_inverse_mass(op, H, p%inverse_mass(:, :, a:b), factor=1/mu0)
      call dgm_operator_add_block(op, E, H, p%curl(:, :, a:b))
      call dgm_operator_add_block(op, H, E, p%curl(:, :, a:b), factor=-1.0_dp)
      call dgm_operator_add_block(op, E, E, p%own_ee(:, :, a:b))
      call dgm_operator_add_block(op, E, H, p%own_eh(:, :, a:b))
      call dgm_operator_add_block(op, H, E, p%own_he(:, :, a:b))
      call dgm_operator_add_block(op, H, H, p%own_hh(:, :, a:b))
      call dgm_operator_add_gathered(op, E, E, p%far_ee(:, :, a:b), p%far_edges(:, :, a:b))
      call dgm_operator_add_gathered(op, E, H, p%far_eh(:, :, a:b), p%far_edges(:, :, a:b))
      call dgm_operator_add_gathered(op, H, E, p%far_he(:, :, a:b), p%far_edges(:, :, a:b))
      call dgm_operator_add_gathered(op, H, H, p%far_hh(:, :, a:b), p%far_edges(:, :, a:b))
      call dgm_operator_end_chunk(op)
    end do
  end subroutine

  !> samples(1, n + 1) is the time after step n, and the rest of that column E on the port's edges.
  subroutine run_on_library(op, options, e, h, samples)
    type(dgm_operator), intent(in) :: op
    type(dgm_options), intent(in) :: options
    real(dp), intent(inout) :: e(:, :), h(:, :)
    real(dp), intent(out) :: samples(:, :)
    type(dgm_solver) :: solver
    integer :: first, count
    call dgm_solver_create_from_operator(op, solver, options)
    call dgm_solver_allocate(solver)
    call dgm_solver_set_unknowns(solver, E_FIELD, e)
    call dgm_solver_set_unknowns(solver, H_FIELD, h)
    call dgm_solver_read_samples(solver, samples, count)
    do first = 2, size(samples, 2), 50 ! Reading waits for the GPU, so not after every step.
      call dgm_solver_step(solver, min(50, size(samples, 2) - first + 1))
      call dgm_solver_read_samples(solver, samples(:, first:), count)
    end do
    call dgm_solver_get_unknowns(solver, E_FIELD, e)
    call dgm_solver_get_unknowns(solver, H_FIELD, h)
    call dgm_solver_destroy(solver)
  end subroutine
end module
