!> What it costs to step once a call, in a box of 1e7 unknowns with a source and a probe. The two
!> ways take turns, and the best round of each counts.
program step_calls
  use, intrinsic :: iso_fortran_env, only: dp => real64, int64
  use dgmaxwell
  implicit none
  integer, parameter :: STEPS = 500, ROUNDS = 5
  real(dp), parameter :: AT(3) = [0.4_dp, 0.5_dp, 0.3_dp]
  type(dgm_context) :: context
  type(dgm_mesh) :: mesh
  type(dgm_problem) :: problem
  type(dgm_solver) :: solver
  type(dgm_plan) :: plan
  real(dp) :: at_once, one_by_one
  integer :: round

  call dgm_context_create(context)
  call dgm_mesh_create_box(context, [0d0, 0d0, 0d0], [1d0, 1d0, 1d0], [24, 24, 24], DGM_TET, mesh)
  call dgm_problem_create(mesh, problem)
  call dgm_problem_set_boundary(problem, DGM_BOUNDARY_PEC)
  call dgm_problem_add_dipole(problem, 'dipole', AT, AT, &
    dgm_waveform(kind=DGM_WAVEFORM_SINE, amplitude=1d0, frequency=1d9))
  call dgm_problem_add_probe(problem, 'probe', 2*AT - 0.1_dp)
  call dgm_solver_create(problem, solver)
  call dgm_solver_get_plan(solver, plan)
  call dgm_solver_allocate(solver)

  at_once = huge(at_once)
  one_by_one = huge(one_by_one)
  do round = 1, ROUNDS
    at_once = min(at_once, seconds_per_step(STEPS))
    one_by_one = min(one_by_one, seconds_per_step(1))
  end do
  print '(a, ": ", i0, " unknowns")', trim(plan%device), plan%unknowns
  print '(i0, " steps a call: ", f0.2, " us a step")', STEPS, 1e6_dp*at_once
  print '("1 step a call: ", f0.2, " us a step, ", sp, f6.2, "%")', 1e6_dp*one_by_one, &
    100*(one_by_one/at_once - 1)

  call dgm_solver_destroy(solver)
  call dgm_problem_destroy(problem)
  call dgm_mesh_destroy(mesh)
  call dgm_context_destroy(context)

contains

  real(dp) function seconds_per_step(per_call)
    integer, intent(in) :: per_call
    real(dp) :: rows(7, STEPS + 1)
    integer(int64) :: start, finish, rate
    integer :: i, count
    call system_clock(start, rate)
    do i = 1, STEPS/per_call
      call dgm_solver_step(solver, per_call)
    end do
    call dgm_solver_read_samples(solver, rows, count) ! Which waits for the steps.
    call system_clock(finish)
    seconds_per_step = real(finish - start, dp)/real(rate, dp)/STEPS
  end function
end program
