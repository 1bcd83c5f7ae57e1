!> A Fortran host's memory, callback, current and rates.
module embedding_host
  use, intrinsic :: iso_c_binding
  use dgmaxwell
  implicit none
  integer(c_int8_t), allocatable, target :: pool(:)
  integer(c_int64_t) :: released = 0

contains

  type(c_ptr) function take(bytes)
    integer(c_int64_t), intent(in) :: bytes
    integer(c_intptr_t) :: address
    allocate (pool(bytes + DGM_BLOCK_ALIGNMENT))
    pool = -1
    address = transfer(c_loc(pool), address)
    take = c_loc(pool(1 + modulo(-address, int(DGM_BLOCK_ALIGNMENT, c_intptr_t))))
  end function

  subroutine give_back(block, bytes)
    type(c_ptr), intent(in) :: block
    integer(c_int64_t), intent(in) :: bytes
    if (c_associated(block)) released = bytes
    deallocate (pool)
  end subroutine

  logical function past_five(steps, seconds)
    integer(c_int64_t), intent(in) :: steps
    real(c_double), intent(in) :: seconds
    past_five = steps > 5 .and. seconds > 0
  end function
end module

program embedding
  use checks
  use dgmaxwell
  use embedding_host
  implicit none
  real(dp), parameter :: EPS0 = 1/(1.25663706127e-6_dp*299792458.0_dp**2)
  type(box) :: b
  real(dp) :: j(3, 10, 6), e(3, 10, 6), h(3, 10, 6), rate(3, 10, 6)
  integer :: status, steps

  call make_box(b)
  call dgm_problem_set_boundary(b%problem, DGM_BOUNDARY_PMC)
  call dgm_context_set_device(b%context, DGM_CURRENT_DEVICE)
  call dgm_solver_create(b%problem, b%solver, dgm_options(backend=DGM_BACKEND_CPU))
  call dgm_solver_get_plan(b%solver, b%plan)
  call dgm_solver_allocate_with(b%solver, take, give_back)

  j = -EPS0/b%plan%time_step
  call dgm_solver_step_with_current(b%solver, 0*j, j, 2*j)
  call dgm_solver_get_fields(b%solver, e)
  call check(all(same(e, 1.0_dp)), 'a uniform current charges the box')
  call dgm_solver_step_with_current(b%solver, j, j, j, elements=[6, 5, 4, 3, 2, 1])
  call dgm_solver_get_fields(b%solver, e)
  call check(all(same(e, 2.0_dp)), 'listed elements count from 1')
  call dgm_solver_step_with_current(b%solver, j, j, j, elements=[1, 2], status=status)
  call check_refused(b%context, status, '`start` has the shape (3, 10, 6)')

  call dgm_solver_get_nodes(b%solver, e)
  e = cshift(e, 1) ! (y, z, x), whose curl is -1 in each component.
  call dgm_solver_set_fields(b%solver, e)
  call dgm_solver_evaluate_free_rates(b%solver)
  call dgm_solver_get_field_rates(b%solver, rate, h)
  call check(all(abs(h/(EPS0*299792458.0_dp**2) - 1) < 1e-9_dp), 'the rates obey Faraday''s law')

  call dgm_solver_set_progress(b%solver, past_five, every=4)
  call dgm_solver_step(b%solver, 100, status)
  call dgm_solver_get_time(b%solver, steps)
  call check(status == DGM_CANCELLED .and. steps == 8, 'the callback cancels at step 8')
  call dgm_solver_set_progress(b%solver)
  call dgm_solver_step(b%solver, 10)

  call dgm_solver_get_device_fields(b%solver, d_e=c_null_ptr, status=status)
  call check(status == DGM_ERR_STATE, 'a solver on the CPU takes no device arrays')
  call finish(b)
  call check(released == b%plan%planned_bytes, 'the block is released')
end program
