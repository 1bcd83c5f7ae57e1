!> Threads with a context each get the fields and the messages that they would get alone.
program threads
  use checks
  use dgmaxwell
  implicit none
  integer, parameter :: COUNT = 4
  real(dp) :: alone(3, 10, 6, COUNT), together(3, 10, 6, COUNT)
  integer :: i

  do i = 1, COUNT
    call solve(i, alone(:, :, :, i))
  end do
  !$omp parallel do num_threads(COUNT)
  do i = 1, COUNT
    call solve(i, together(:, :, :, i))
  end do
  call check(all(same(together, alone)), 'the fields do not depend on other threads')

contains

  recursive subroutine solve(number, e)
    integer, intent(in) :: number
    real(dp), intent(out) :: e(:, :, :)
    type(box) :: b
    integer :: status, repeats
    call make_box(b)
    do repeats = 1, 500
      call dgm_problem_set_boundary(b%problem, DGM_BOUNDARY_PEC, repeat('w', number), status)
      call check_refused(b%context, status, repeat('w', number))
      call dgm_problem_add_probe(b%problem, 'p', spread(0d0, 1, 3 + number), status)
      call check_refused(b%context, status, 'shape (' // achar(iachar('3') + number) // ')')
    end do
    call start(b)
    call dgm_solver_get_nodes(b%solver, e)
    call dgm_solver_set_fields(b%solver, e/number)
    call dgm_solver_step(b%solver, 3*number)
    call dgm_solver_get_fields(b%solver, e)
    call finish(b)
  end subroutine
end program
