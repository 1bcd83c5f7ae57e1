!> The forms of the operator's calls that examples/prism does not use, and their shapes.
program operator_forms
  use dgmaxwell
  implicit none
  integer, parameter :: dp = kind(1d0)
  type(dgm_context) :: context
  type(dgm_operator) :: op, unmade
  type(dgm_solver) :: solver
  real(dp) :: u(3, 2), rates(6), wide(2, 1, 2), samples(3, 2)
  integer :: status, count

  call dgm_context_create(context)
  call dgm_operator_create(context, 1, op)
  call dgm_operator_add_elements(op, 2, [3])
  call dgm_operator_add_source(op, dgm_waveform(DGM_WAVEFORM_HOST), 1, [2, 1], u(:, :1), status)
  call expect('`vectors` has the shape (3, 1); it must be (:, 2)')
  call dgm_operator_add_source(op, dgm_waveform(DGM_WAVEFORM_HOST), 1, [2], &
    reshape([0.0_dp, 0.0_dp, 1.0_dp], [3, 1]))
  call dgm_operator_record(op, 1, [6, 2])

  wide = reshape([1, 2, 3, 4], shape(wide)) ! Transposed: a row of two columns in each element.
  call dgm_operator_begin_chunk(op, 1, 2)
  call dgm_operator_add_block(op, 1, 1, wide, scales=[1.0_dp], status=status)
  call expect('`scales` has the shape (1); it must be (2)')
  call dgm_operator_add_gathered(op, 1, 1, wide, reshape([1, 2], [2, 1]), status=status)
  call expect('`unknowns` has the shape (2, 1); it must be (1, 2)')
  call dgm_operator_add_gathered(op, 1, 1, wide, reshape([1, 2], [2, 1, 1]), status=status)
  call expect('`unknowns` has the shape (2, 1, 1); it must be (2, 1, 2)')
  call dgm_operator_add_block(op, 1, 1, wide, column_offset=1, transposed=.true.)
  call dgm_operator_add_block(op, 1, 1, wide(:, :, :1), -1.0_dp, row_offset=1)
  call dgm_operator_add_gathered(op, 1, 1, wide, reshape([4, 0, 1, 3], [2, 2]), &
    scales=[10.0_dp, 100.0_dp], row_offset=2, transposed=.true.)
  call dgm_operator_set_mass(op, 1, wide(2:, :, :), offset=2)
  call dgm_operator_end_chunk(op)

  call dgm_solver_create_from_operator(op, solver)
  call dgm_solver_allocate(solver)
  u = reshape([1, 2, 3, 4, 5, 0], shape(u))
  call dgm_solver_set_unknowns(solver, 1, u(:2, :), status=status)
  call expect('`values` holds 4 numbers, but field 1 has 6 unknowns')
  call dgm_solver_set_unknowns(solver, 1, u)
  call dgm_solver_set_unknowns(solver, 1, [6.0_dp], first=6)
  call dgm_solver_evaluate_rates(solver, 0.0_dp, [8.0_dp])
  call dgm_solver_get_rates(solver, 1, rates)
  if (.not. norm2(rates - [8, -1, 19, 39, -4, 375]) < 1e-12_dp) &
    error stop 'rates'
  call dgm_solver_read_samples(solver, samples, count)
  if (count /= 1 .or. .not. norm2(samples(:, 1) - [0, 6, 2]) < 1e-15_dp) error stop 'samples'

  u = 0
  call dgm_solver_step_forced(solver, 1, u, u, u(:2, :), status=status)
  call expect('`end` has the shape (2, 2); it must be (3, 2)')
  call dgm_solver_step_forced(solver, 1, [1.0_dp], [1.0_dp], [1.0_dp], first=6, amplitudes=u(:, :1))

  call dgm_solver_get_fields(solver, wide, status=status)
  if (status /= DGM_ERR_STATE) error stop 'fields without a mesh'
  call dgm_operator_begin_chunk(unmade, 1, 1, status)
  if (status /= DGM_ERR_STATE) error stop 'a null handle'
  call dgm_solver_destroy(solver)
  call dgm_operator_destroy(op)
  call dgm_context_destroy(context)

contains

  subroutine expect(words)
    character(*), intent(in) :: words
    if (index(dgm_context_message(context), words) > 0) then
      if (status == DGM_ERR_INPUT) return
    end if
    print '(4a)', 'wanted ', words, ', got ', dgm_context_message(context)
    error stop 1
  end subroutine
end program
