!> Times both loops on one mesh.
module prism_bench
  use, intrinsic :: iso_fortran_env, only: int64
  use dgmaxwell
  use prism_checks, only: distance
  use prism_mesh
  use prism_model
  use prism_on_library
  use prism_own_loop
  implicit none
  private
  public :: run_bench

  integer, parameter :: own_steps = 3, repeats = 3

contains

  real(dp) function now()
    integer(int64) :: count, rate
    call system_clock(count, rate)
    now = real(count, dp)/rate
  end function

  !> The seconds of a stage: the median of three runs.
  real(dp) function time_stage(solver, calls, steps_per_call)
    type(dgm_solver), intent(in) :: solver
    integer, intent(in) :: calls, steps_per_call
    real(dp) :: seconds(repeats)
    integer :: r, i
    do r = 1, repeats
      seconds(r) = -now()
      do i = 1, calls
        call dgm_solver_step(solver, steps_per_call)
      end do
      call dgm_solver_synchronize(solver)
      seconds(r) = seconds(r) + now()
    end do
    time_stage = (sum(seconds) - maxval(seconds) - minval(seconds))/(4*calls*steps_per_call)
  end function

  subroutine run_bench(context, choices, elements, style)
    type(dgm_context), intent(in) :: context
    type(dgm_options), intent(in) :: choices(:) !< Each is timed in turn.
    integer, intent(in) :: elements, style
    type(mesh) :: m
    type(model) :: p
    type(dgm_operator) :: op
    type(dgm_operator_info) :: info
    real(dp) :: seconds
    integer :: side, i
    side = max(2, nint((elements/2.0)**(1/3.0)))
    call make_mesh([side, side, max(1, ceiling(elements/(2.0*side**2)))], style, m)
    call make_model(m, .true., p)
    seconds = -now()
    call make_operator(context, p, 1.0_dp, choices(1), op)
    call dgm_operator_get_info(op, info)
    print '(3(i0, a), f0.2, a)', info%elements, ' prisms, ', info%distinct_blocks, ' blocks, ', &
      info%nonzeros, ' nonzeros, folded in ', seconds + now(), ' s'
    do i = 1, size(choices)
      call time_choice(op, choices(i), p)
    end do
    call dgm_operator_destroy(op)
  end subroutine

  subroutine time_choice(op, options, p)
    type(dgm_operator), intent(in) :: op
    type(dgm_options), intent(in) :: options
    type(model), intent(in) :: p
    type(dgm_solver) :: solver
    type(dgm_plan) :: plan
    type(dgm_operator_info) :: info
    real(dp), allocatable :: e(:, :), h(:, :), library_e(:, :), records(:, :)
    real(dp) :: set_up, own, together, one_by_one, block_bytes
    integer :: k, steps
    set_up = -now()
    call dgm_solver_create_from_operator(op, solver, options)
    call dgm_solver_allocate(solver)
    set_up = set_up + now()
    call dgm_solver_get_plan(solver, plan)
    call dgm_operator_get_info(op, info)
    allocate (e(9, p%elements), h(9, p%elements), library_e(9, p%elements))
    allocate (records(size(p%port_edges), own_steps))
    !$omp parallel do
    do k = 1, p%elements
      e(:, k) = noise(18*k + [1, 2, 3, 4, 5, 6, 7, 8, 9])
      h(:, k) = noise(18*k - [0, 1, 2, 3, 4, 5, 6, 7, 8])/z0
    end do
    call dgm_solver_set_unknowns(solver, E_FIELD, e)
    call dgm_solver_set_unknowns(solver, H_FIELD, h)
    call dgm_solver_step(solver, own_steps)
    call dgm_solver_get_unknowns(solver, E_FIELD, library_e)
    call run_own_loop(p, plan%time_step, e, h, records, own)
    own = own/(4*own_steps)

    steps = min((plan%buffered_steps - own_steps - 1)/(2*repeats), &
      max(2, int(0.1_dp/plan%seconds_per_step)))
    together = time_stage(solver, 1, steps)
    one_by_one = time_stage(solver, steps, 1)
    call dgm_solver_destroy(solver)
    block_bytes = real(info%nonzeros, dp)*merge(4, 8, plan%precision == DGM_SINGLE)
    print '(6a, f6.2, a, f7.3, a)', trim(plan%device), ', ', &
      trim(merge('fused ', 'cublas', plan%kernel == DGM_KERNEL_FUSED)), ', ', &
      merge('single', 'double', plan%precision == DGM_SINGLE), ': set up in', set_up, ' s,', &
      plan%planned_bytes/1e9_dp, ' GB'
    print '(a, f8.3, a, sp, f5.1, ss, a, f6.3, a)', '  stage   ', 1e3_dp*together, ' ms (', &
      100*(one_by_one/together - 1), '% at one step a call), nonzeros at', &
      block_bytes/together/1e12_dp, ' TB/s'
    print '(a, f8.3, a, f0.1, a, es8.2)', '  own loop', 1e3_dp*own, ' ms, ', own/together, &
      ' times as long; E differs by ', distance(library_e, e)
  end subroutine
end module
