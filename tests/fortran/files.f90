!> A case goes from its file to its results, and strings and logs pass in both directions.
module files_log
  implicit none
  character(20000) :: lines = ''
contains
  subroutine collect(level, text)
    integer, intent(in) :: level
    character(*), intent(in) :: text
    lines = trim(lines) // achar(iachar('0') + level) // '<' // text // '>'
  end subroutine
end module

program files
  use checks
  use dgmaxwell
  use files_log
  implicit none
  character(64), parameter :: CASE_PATH = 'files case.yaml', MESH_PATH = 'files.h5'

  call strings_come_back_unpadded()
  call a_case_is_embedded_in_a_mesh()
  call the_embedded_case_runs()
  call the_log_can_be_set_and_removed()

contains

  subroutine strings_come_back_unpadded()
    type(box) :: b
    type(dgm_group_info) :: group
    real(dp) :: metres
    call make_box(b)
    call check(verify(dgm_version() // '!', '0123456789.') > len('0.1.0'), 'the version is whole')
    call check(dgm_status_text(DGM_OK) // '.' == 'success.', 'a status has its words')
    call dgm_context_set_message(b%context, '100%s  ')
    call check(dgm_context_message(b%context) // '.' == '100%s.', 'a message stays text')
    call dgm_mesh_get_group(b%mesh, DGM_SURFACE, 6, group)
    call check(group%name // '.' == 'zmax.', 'the last surface is number 6')
    call dgm_mesh_set_case(b%mesh, 'order: 2')
    call check(dgm_mesh_get_case(b%mesh) == 'order: 2', 'a case can be set')
    call dgm_mesh_set_case(b%mesh)
    call check(len(dgm_mesh_get_case(b%mesh)) == 0, 'a case can be removed')
    call dgm_parse_length_unit(b%context, 'mm  ', metres)
    call check(same(metres, 1d-3), 'a padded unit is understood')
    call check(dgm_path_is_case(CASE_PATH), 'a padded path keeps its extension')
    call check(.not. dgm_path_is_case(MESH_PATH), 'a mesh is no case')
    call finish(b)
  end subroutine

  subroutine a_case_is_embedded_in_a_mesh()
    type(dgm_context) :: context
    type(dgm_case) :: loaded
    integer :: unit
    open (newunit=unit, file=CASE_PATH, status='replace')
    write (unit, '(a)') 'mesh: {box: {min: [0, 0, 0], max: [100, 70, 20], cells: [2, 2, 1]}}', &
      'unit: mm', 'order: 4', 'band: [2 GHz, 3 GHz]', 'boundaries: {default: pec}', &
      'outputs: {resonances: {}}'
    close (unit)
    call dgm_context_create(context)
    call dgm_case_read(context, CASE_PATH, loaded)
    call dgm_case_embed(loaded)
    call dgm_mesh_write(dgm_case_get_mesh(loaded), MESH_PATH)
    call dgm_case_destroy(loaded)
    call dgm_context_destroy(context)
  end subroutine

  subroutine the_embedded_case_runs()
    type(box) :: b
    type(dgm_case) :: loaded
    type(dgm_mesh_info) :: info
    type(dgm_options) :: options
    type(dgm_resolution) :: resolution
    call dgm_context_create(b%context)
    call dgm_mesh_read(b%context, MESH_PATH, b%mesh)
    call dgm_mesh_get_info(b%mesh, info)
    call check(info%elements(DGM_TET) == 24 .and. same(info%max(2)*info%unit, 0.07d0), &
      'the mesh is described')
    call dgm_case_read_for_mesh(b%mesh, MESH_PATH, loaded)
    call dgm_problem_get_resolution(dgm_case_get_problem(loaded), resolution)
    call check(same(resolution%frequency/3d9, 1d0), 'the problem has the band of the case')
    call dgm_case_get_options(loaded, options)
    options%backend = DGM_BACKEND_CPU
    call dgm_solver_create(dgm_case_get_problem(loaded), b%solver, options)
    call dgm_solver_allocate(b%solver)
    call run_and_record(b, loaded)
    call dgm_solver_destroy(b%solver)
    call dgm_case_destroy(loaded)
    call finish(b)
  end subroutine

  subroutine run_and_record(b, loaded)
    type(box), intent(in) :: b
    type(dgm_case), intent(in) :: loaded
    real(dp), parameter :: TM110 = 299792458/2d0*hypot(1/0.1d0, 1/0.07d0)
    type(dgm_run) :: run
    type(dgm_results) :: results
    type(dgm_progress) :: progress
    type(dgm_resonance), allocatable :: resonances(:)
    integer :: status
    call dgm_run_create(b%solver, run)
    call dgm_describe_plan(b%solver, run, collect)
    call check(index(lines, '0<') == 1 .and. index(lines, '>0<') > 0, 'the plan comes in lines')
    call dgm_results_create(b%solver, run, 'files-results', results, loaded, overwrite=.true.)
    call dgm_run_get_progress(run, progress)
    do while (progress%stop == DGM_STOP_NOT_YET)
      call dgm_run_advance(run, progress)
      call dgm_results_update(results)
    end do
    call dgm_results_finish(results, DGM_OK, 0d0, 0d0)
    call dgm_run_get_resonances(run, resonances)
    call check(size(resonances) == 1, 'the band holds one mode')
    ! Well above the error of order 4, and far below the distance to any other mode.
    call check(abs(resonances(1)%frequency/TM110 - 1) < 1e-3, 'that mode is TM110')
    call dgm_results_check_folder(b%context, 'files-results', status=status)
    call check_refused(b%context, status, 'files-results')
    call dgm_results_destroy(results)
    call dgm_run_destroy(run)
  end subroutine

  !> Reading a bare mesh as a case gives a warning.
  subroutine the_log_can_be_set_and_removed()
    type(box) :: b
    type(dgm_case) :: loaded
    call make_box(b)
    call dgm_mesh_write(b%mesh, MESH_PATH)
    lines = ''
    call dgm_context_set_log(b%context, collect)
    call dgm_case_read(b%context, MESH_PATH, loaded)
    call dgm_case_destroy(loaded)
    call check(index(lines, '1<') > 0, 'the log receives a warning')
    lines = ''
    call dgm_context_set_log(b%context)
    call dgm_case_read(b%context, MESH_PATH, loaded)
    call dgm_case_destroy(loaded)
    call check(lines == '', 'a removed log receives nothing')
    call finish(b)
  end subroutine
end program
