!> Paths, kinds of current and Heidler terms reach the library as they were given.
program currents
  use checks
  use dgmaxwell
  implicit none
  real(dp), parameter :: PATH(3, 3) = reshape([0.1_dp, 0.55_dp, 0.0_dp, 0.1_dp, 0.55_dp, 0.9_dp, &
    0.1_dp, 0.1_dp, 0.9_dp], [3, 3])
  type(box) :: b
  type(dgm_waveform) :: stroke
  type(dgm_resolution) :: resolution
  integer :: status

  call make_box(b)
  stroke%kind = DGM_WAVEFORM_HEIDLER
  call dgm_problem_add_line_current(b%problem, 'line', PATH, waveform=stroke, status=status)
  call check_refused(b%context, status, 'has no terms')
  stroke%terms = [dgm_heidler(1, 1d-8, 1d-7, 2), dgm_heidler(1, 1d-8, -3, 2)]
  call dgm_problem_add_line_current(b%problem, 'line', PATH, waveform=stroke, status=status)
  call check_refused(b%context, status, 'decay is -3')
  stroke%terms = stroke%terms(:1)
  call dgm_problem_add_line_current(b%problem, 'line', PATH, decay=-2d0, status=status)
  call check_refused(b%context, status, 'the decay is -2 m')
  call dgm_problem_add_line_current(b%problem, 'line', PATH, 1d8, waveform=stroke)
  call dgm_problem_get_probe_resolution(b%problem, 1, resolution)
  call check(same(resolution%source_distance, 0.3_dp), 'a path has a point in each column')

  ! The walls are metal, so the solver would refuse an electric current on one.
  call dgm_problem_add_surface_current(b%problem, 'slot', 'zmin', [1d0, 0d0, 0d0], &
    DGM_MAGNETIC_CURRENT, stroke)
  call start(b)
  call finish(b)
end program
