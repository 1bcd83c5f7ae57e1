!> What the Fortran tests share.
module checks
  use, intrinsic :: iso_fortran_env, only: dp => real64, error_unit
  use dgmaxwell
  implicit none
  private
  public :: dp, check, check_refused, same, make_box, start, finish

  real(dp), parameter, public :: CENTRE(3) = [0.4_dp, 0.55_dp, 0.45_dp]

  !> A metal cube of 1 m: one cell of 6 elements, of order 2.
  type, public :: box
    type(dgm_context) :: context
    type(dgm_mesh) :: mesh
    type(dgm_problem) :: problem
    type(dgm_solver) :: solver
    type(dgm_plan) :: plan
  end type

contains

  subroutine check(holds, claim)
    logical, intent(in) :: holds
    character(*), intent(in) :: claim
    if (holds) return
    write (error_unit, '(2a)') 'It is not true that ', claim
    error stop 1
  end subroutine

  subroutine check_refused(context, status, words)
    type(dgm_context), intent(in) :: context
    integer, intent(in) :: status
    character(*), intent(in) :: words
    call check(status == DGM_ERR_INPUT, 'a call is refused with "' // words // '"')
    call check(index(dgm_context_message(context), words) > 0, &
      '"' // dgm_context_message(context) // '" says "' // words // '"')
  end subroutine

  !> Equal but for rounding, for values of the order of 1 or less.
  elemental logical function same(a, b)
    real(dp), intent(in) :: a, b
    same = abs(a - b) < 1e-12_dp
  end function

  subroutine make_box(b)
    type(box), intent(out) :: b
    call dgm_context_create(b%context)
    call dgm_mesh_create_box(b%context, [0d0, 0d0, 0d0], [1d0, 1d0, 1d0], [1, 1, 1], DGM_TET, &
      b%mesh)
    call dgm_problem_create(b%mesh, b%problem)
    call dgm_problem_set_order(b%problem, 2)
    call dgm_problem_set_boundary(b%problem, DGM_BOUNDARY_PEC)
    call dgm_problem_add_probe(b%problem, 'centre', CENTRE)
  end subroutine

  subroutine start(b)
    type(box), intent(inout) :: b
    call dgm_solver_create(b%problem, b%solver, &
      dgm_options(backend=DGM_BACKEND_CPU, threads=1, buffered_steps=16))
    call dgm_solver_get_plan(b%solver, b%plan)
    call dgm_solver_allocate(b%solver)
  end subroutine

  subroutine finish(b)
    type(box), intent(inout) :: b
    call dgm_solver_destroy(b%solver)
    call dgm_problem_destroy(b%problem)
    call dgm_mesh_destroy(b%mesh)
    call dgm_context_destroy(b%context)
  end subroutine
end module
