!> A bad argument gives a status and a message, or stops a program that asked for no status.
program failures
  use checks
  use dgmaxwell
  implicit none
  type(box) :: b
  integer :: status

  call make_box(b)
  if (command_argument_count() > 0) call fail_with_no_status()
  call wrong_mesh_arrays_are_named()
  call wrong_problem_arguments_are_named()
  call start(b)
  call wrong_solver_arrays_are_named()
  call dgm_solver_step(b%solver, 1)
  call finish(b)
  call destroyed_handles_give_a_status()
  call no_status_stops_with_the_message('shape', '`at` has the shape (2)')
  call no_status_stops_with_the_message('null', 'a handle is null')

contains

  subroutine wrong_mesh_arrays_are_named()
    real(dp), parameter :: xyz(3, 4) = reshape([0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1], [3, 4])
    integer, parameter :: tets(4, 1) = reshape([1, 2, 3, 4], [4, 1])
    type(dgm_mesh) :: mesh
    type(dgm_group_info) :: group
    call dgm_mesh_create(b%context, transpose(xyz), tets, mesh, status=status)
    call check_refused(b%context, status, '`xyz` has the shape (4, 3); it must be (3, :)')
    call dgm_mesh_create(b%context, xyz, tets(:3, :), mesh, status=status)
    call check_refused(b%context, status, '`tets`')
    call dgm_mesh_create(b%context, xyz, tets, mesh, tet_tags=[1, 2], status=status)
    call check_refused(b%context, status, '`tet_tags` has the shape (2); it must be (1)')
    call dgm_mesh_create(b%context, xyz, tets, mesh, triangles=tets(:3, :), status=status)
    call check_refused(b%context, status, 'give both')
    call dgm_mesh_create(b%context, xyz, tets, mesh, [1], tets, [1], status)
    call check_refused(b%context, status, '`triangles`')
    call dgm_mesh_create(b%context, xyz, tets, mesh, [1], tets(:3, :), [1, 2], status)
    call check_refused(b%context, status, '`triangle_tags`')
    call dgm_mesh_create(b%context, xyz, tets - 1, mesh, status=status)
    call check_refused(b%context, status, 'tetrahedron 1')
    call dgm_mesh_create_box(b%context, xyz(:, 1), CENTRE, [1, 1], DGM_TET, mesh, status)
    call check_refused(b%context, status, '`cells`')
    call dgm_mesh_get_group(b%mesh, DGM_SURFACE, 7, group, status)
    call check_refused(b%context, status, 'index 7')
  end subroutine

  subroutine wrong_problem_arguments_are_named()
    type(dgm_waveform) :: table
    type(dgm_resolution) :: resolution
    call dgm_problem_add_dipole(b%problem, 'd', CENTRE, [1d0], status=status)
    call check_refused(b%context, status, '`direction`')
    table%kind = DGM_WAVEFORM_TABLE
    call dgm_problem_add_dipole(b%problem, 'd', CENTRE, CENTRE, table, status)
    call check_refused(b%context, status, 'a table needs both')
    allocate (table%times(3), table%values(2), source=0d0)
    call dgm_problem_add_dipole(b%problem, 'd', CENTRE, CENTRE, table, status)
    call check_refused(b%context, status, '`waveform%values` has the shape (2); it must be (3)')
    call dgm_problem_set_boundary(b%problem, DGM_BOUNDARY_PMC, 'xmim', status)
    call check_refused(b%context, status, 'xmim')
    call dgm_problem_get_probe_resolution(b%problem, 0, resolution, status)
    call check_refused(b%context, status, 'no probe 0: the problem has 1, counted from 1')
  end subroutine

  subroutine wrong_solver_arrays_are_named()
    real(dp) :: e(3, 10, 6), h(3, 10, 6), rows(6, 2)
    integer :: count
    e = 0
    call dgm_solver_get_nodes(b%solver, e(:, :4, :), status=status)
    call check_refused(b%context, status, '`xyz` has the shape (3, 4, 6); it must be (3, 10, 6)')
    call dgm_solver_set_fields(b%solver, h=e(:, :, :5), status=status)
    call check_refused(b%context, status, '`h` has the shape (3, 10, 5)')
    call dgm_solver_get_fields(b%solver, e(:, :, :2), h(:, :, :1), 1, status)
    call check_refused(b%context, status, '`h` has the shape (3, 10, 1); it must be (3, 10, 2)')
    call dgm_solver_get_fields(b%solver, e(:, :, :2), first=0, status=status)
    call check_refused(b%context, status, '`first` is 0; it must be from 1 to 6')
    call dgm_solver_get_fields(b%solver, e(:, :, :2), first=6, status=status)
    call check_refused(b%context, status, '2 elements after the first 5')
    e = 0
    e(1, 1, 6) = ieee_nan()
    call dgm_solver_set_fields(b%solver, e, status=status)
    call check_refused(b%context, status, 'element 6')
    call dgm_solver_read_samples(b%solver, rows, count, status)
    call check_refused(b%context, status, '`rows` has the shape (6, 2); it must be (7, :)')
    call dgm_solver_step_driven(b%solver, e(:2, :, 1), status)
    call check_refused(b%context, status, '`amplitudes`')
    call dgm_solver_step_driven(b%solver, e(:2, :, :), status)
    call check_refused(b%context, status, '`amplitudes`')
  end subroutine

  real(dp) function ieee_nan()
    use, intrinsic :: ieee_arithmetic
    ieee_nan = ieee_value(1.0_dp, ieee_quiet_nan)
  end function

  subroutine destroyed_handles_give_a_status()
    real(dp) :: e(1, 1, 1), rows(1, 1)
    integer :: statuses(5), count
    call dgm_problem_create(b%mesh, b%problem, statuses(1))
    call dgm_problem_add_probe(b%problem, 'p', [1d0], statuses(2))
    call dgm_solver_get_nodes(b%solver, e, status=statuses(3))
    call dgm_solver_read_samples(b%solver, rows, count, statuses(4))
    call dgm_solver_get_time(b%solver, count, status=statuses(5))
    call check(all(statuses == DGM_ERR_STATE), 'a null handle gives DGM_ERR_STATE')
    call finish(b)
  end subroutine

  subroutine fail_with_no_status()
    character(8) :: fault
    call get_command_argument(1, fault)
    if (fault == 'shape') call dgm_problem_add_probe(b%problem, 'p', [1d0, 2d0])
    if (fault == 'null') call dgm_solver_step(b%solver, 1)
    stop
  end subroutine

  subroutine no_status_stops_with_the_message(fault, words)
    character(*), intent(in) :: fault, words
    character(4096) :: this_program, line
    integer :: exit_status, unit
    call get_command_argument(0, this_program)
    exit_status = 0
    call execute_command_line('"' // trim(this_program) // '" ' // fault // ' 2>failures.txt', &
      exitstat=exit_status)
    open (newunit=unit, file='failures.txt')
    read (unit, '(a)') line
    close (unit, status='delete')
    call check(exit_status /= 0 .and. index(line, words) > 0, 'the program stops with ' // words)
  end subroutine
end program
