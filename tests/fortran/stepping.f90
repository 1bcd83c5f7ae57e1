!> Fields, sources and samples keep their values and their order on the way through the module.
module stepping_sinks
  use checks
  implicit none
  real(dp) :: kept(7, 64)
  integer :: kept_count = 0, discarded_count = 0
contains
  subroutine keep(rows)
    real(dp), intent(in) :: rows(:, :)
    kept(:, kept_count + 1:kept_count + size(rows, 2)) = rows
    kept_count = kept_count + size(rows, 2)
  end subroutine

  subroutine discard(rows)
    real(dp), intent(in) :: rows(:, :)
    discarded_count = discarded_count + size(rows, 2)
  end subroutine
end module

program stepping
  use, intrinsic :: iso_fortran_env, only: int64
  use checks
  use dgmaxwell
  use stepping_sinks
  implicit none

  call fields_go_to_the_elements_named()
  call materials_go_to_the_regions_tagged()
  call periodic_sides_keep_a_uniform_field()
  call no_sample_is_lost_between_sink_and_buffer()
  call a_table_and_the_host_drive_alike()

contains

  subroutine fields_go_to_the_elements_named()
    type(box) :: b
    real(dp) :: xyz(3, 10, 6), both(6, 10, 6), rows(7, 4)
    integer :: count
    call make_box(b)
    call start(b)
    call dgm_solver_get_nodes(b%solver, xyz)
    call dgm_solver_set_fields(b%solver, xyz, -xyz)
    call dgm_solver_read_samples(b%solver, rows, count)
    call check(count == 1 .and. all(same(rows(:, 1), [0d0, CENTRE, -CENTRE])), &
      'a probe sees the linear field that was set at the nodes')

    call dgm_solver_set_fields(b%solver, h=xyz(:, :, 2:3), first=2)
    call dgm_solver_get_fields(b%solver, both(1:3, :, :), both(4:6, :, :))
    call check(all(same(both(1:3, :, 2:3), 0d0)), 'a field that is left out becomes zero')
    call check(all(same(both(4:6, :, 2:3), xyz(:, :, 2:3))), 'strided sections are filled')
    call check(all(same(both(4:6, :, [1, 4]), -xyz(:, :, [1, 4]))), 'other elements are kept')
    call dgm_solver_get_nodes(b%solver, both(1::2, :, :1), first=6)
    call check(all(same(both(1::2, :, 1), xyz(:, :, 6))), 'the last element is number 6')
    call finish(b)
  end subroutine

  subroutine materials_go_to_the_regions_tagged()
    real(dp), parameter :: EPS0 = 8.8541878e-12_dp
    ! Tetrahedra of 1/6 and 2/6 cubic metres, with a sheet between them.
    real(dp), parameter :: xyz(3, 5) = &
      reshape([0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, -2], [3, 5])
    integer, parameter :: tets(4, 2) = reshape([1, 2, 3, 4, 1, 2, 3, 5], [4, 2])
    type(box) :: b
    type(dgm_group_info) :: sheet
    real(dp) :: e(3, 20, 2), joules
    call dgm_context_create(b%context)
    call dgm_mesh_create(b%context, xyz, tets, b%mesh, [7, 9], tets(:3, :1), [5])
    call dgm_mesh_get_group(b%mesh, DGM_SURFACE, 1, sheet)
    call check(sheet%tag == 5 .and. sheet%interior == 1, 'the sheet has its tag')
    call dgm_problem_create(b%mesh, b%problem)
    call dgm_problem_set_material(b%problem, dgm_material())
    call dgm_problem_set_material(b%problem, dgm_material(eps_r=4d0), '9   ')
    call dgm_problem_set_boundary(b%problem, DGM_BOUNDARY_PEC)
    call dgm_problem_set_boundary(b%problem, DGM_BOUNDARY_NONE, '5')
    call start(b)
    call check(minval(b%plan%limiting_elements(:2)) == 1, 'the plan counts elements from 1')
    e = 1
    call dgm_solver_set_fields(b%solver, e)
    call dgm_solver_get_energy(b%solver, joules)
    ! EPS0 has 8 digits.
    call check(abs(joules/(EPS0/2*3*(1 + 4*2)/6) - 1) < 1e-7, 'the energy is eps E**2 / 2')
    call finish(b)
  end subroutine

  subroutine periodic_sides_keep_a_uniform_field()
    type(box) :: b
    real(dp) :: e(3, 10, 6)
    call make_box(b)
    call dgm_problem_set_periodic(b%problem, 'xmin  ', 'xmax')
    call dgm_problem_set_periodic(b%problem, 'ymax', '3   ')
    call start(b)
    e = 0
    e(3, :, :) = 1
    call dgm_solver_set_fields(b%solver, e)
    call dgm_solver_step(b%solver, 10)
    call dgm_solver_get_fields(b%solver, e)
    call check(all(abs(e(3, :, :) - 1) < 1e-12), 'no metal side has shorted the field')
    call finish(b)
  end subroutine

  subroutine no_sample_is_lost_between_sink_and_buffer()
    type(box) :: b
    integer(int64) :: wide_steps, bytes
    integer :: steps, count, i, status
    real(dp) :: seconds
    call make_box(b)
    call start(b)
    call dgm_solver_set_sink(b%solver, discard)
    call dgm_solver_set_sink(b%solver, keep)
    call dgm_solver_step(b%solver, 30)
    call dgm_solver_step(b%solver, 10_int64)
    call dgm_solver_synchronize(b%solver)
    call dgm_solver_read_samples(b%solver, kept(:, kept_count + 1:), count)
    call check(kept_count > 0 .and. discarded_count == 0, 'the latest sink is called')
    call check(kept_count + count == 41, 'each step gives a sample')
    call check(all(same(kept(1, :41)/b%plan%time_step, [(1d0*i, i=0, 40)])), 'times are in order')

    call dgm_solver_get_time(b%solver, steps)
    call dgm_solver_get_time(b%solver, wide_steps)
    call dgm_solver_get_time(b%solver, seconds=seconds)
    call check(steps == 40 .and. wide_steps == 40, 'steps may be of either width')
    call check(same(seconds/b%plan%time_step, 40d0), 'the time is that of 40 steps')
    call dgm_solver_get_peak_bytes(b%solver, bytes)
    call check(bytes > 0 .and. bytes <= b%plan%planned_bytes, 'the memory keeps to the plan')

    call dgm_solver_set_sink(b%solver)
    call dgm_solver_step(b%solver, 40, status)
    call check(status == DGM_ERR_STATE, 'a sink can be removed')
    call finish(b)
  end subroutine

  !> Both give the current moment t / dt, in nA m.
  subroutine a_table_and_the_host_drive_alike()
    type(box) :: table, host
    real(dp) :: amplitudes(3, 1, 8), from_table(3, 10, 6), from_host(3, 10, 6)
    integer :: i
    call make_box(host)
    call dgm_problem_add_dipole(host%problem, 'd', CENTRE, CENTRE, dgm_waveform(DGM_WAVEFORM_HOST))
    call start(host)
    do i = 1, 8
      amplitudes(:, 1, i) = 1d-9*(i - [1d0, 0.5d0, 0d0])
    end do
    call dgm_solver_step_driven(host%solver, amplitudes(:, :, 1))
    call dgm_solver_step_driven(host%solver, amplitudes(:, :, 2:))
    call dgm_solver_get_fields(host%solver, from_host)

    call make_box(table)
    call dgm_problem_add_dipole(table%problem, 'd', CENTRE, CENTRE, &
      dgm_waveform(DGM_WAVEFORM_TABLE, times=[0d0, 10*host%plan%time_step], values=[0d0, 10d-9]))
    call start(table)
    call dgm_solver_step(table%solver, 8)
    call dgm_solver_get_fields(table%solver, from_table)
    call check(all(same((from_host - from_table)/maxval(abs(from_host)), 0d0)), 'the fields agree')
    call finish(host)
    call finish(table)
  end subroutine
end program
