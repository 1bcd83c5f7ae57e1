!> A host with a mesh of its own: it sets the TM110 mode in a metal box, steps through two periods
!> and compares the fields with the exact ones.
program cavity
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use dgmaxwell
  implicit none
  real(dp), parameter :: PI = acos(-1.0_dp), C0 = 299792458, Z0 = 376.730313_dp
  real(dp), parameter :: SIDES(3) = [0.10_dp, 0.07_dp, 0.02_dp] ! Metres.
  real(dp), parameter :: K(2) = PI/SIDES(:2), OMEGA = C0*norm2(K)
  integer, parameter :: CELLS(3) = [5, 4, 1]

  call solve()

contains

  subroutine solve()
    type(dgm_context) :: context
    type(dgm_mesh) :: mesh
    type(dgm_problem) :: problem
    type(dgm_solver) :: solver
    type(dgm_plan) :: plan
    real(dp), allocatable :: vertices(:, :)
    integer, allocatable :: tets(:, :)
    real(dp), dimension(:, :, :), allocatable :: xyz, e, h, exact_e, exact_h
    real(dp) :: time, error

    ! With no `status` argument, a call that fails stops the program with its message.
    call make_mesh(vertices, tets)
    call dgm_context_create(context)
    call dgm_mesh_create(context, vertices, tets, mesh)
    call dgm_problem_create(mesh, problem)
    call dgm_problem_set_order(problem, 4)
    call dgm_problem_set_boundary(problem, DGM_BOUNDARY_PEC)
    call dgm_solver_create(problem, solver)
    call dgm_solver_allocate(solver)

    call dgm_solver_get_plan(solver, plan)
    allocate (xyz(3, plan%nodes_per_element, plan%elements))
    allocate (e, h, exact_e, exact_h, mold=xyz)
    call dgm_solver_get_nodes(solver, xyz)
    call exact_mode(xyz, 0.0_dp, e, h)
    call dgm_solver_set_fields(solver, e, h)

    ! An eighth of a period more, so that neither E nor H is zero.
    call dgm_solver_step(solver, nint(2.125_dp*2*PI/OMEGA/plan%time_step))
    call dgm_solver_get_time(solver, seconds=time)
    call dgm_solver_get_fields(solver, e, h)

    call dgm_solver_destroy(solver)
    call dgm_problem_destroy(problem)
    call dgm_mesh_destroy(mesh)
    call dgm_context_destroy(context)

    call exact_mode(xyz, time, exact_e, exact_h)
    error = hypot(norm2(e - exact_e), Z0*norm2(h - exact_h))/ &
      hypot(norm2(exact_e), Z0*norm2(exact_h))
    print '(a, f5.3, a, es8.2)', 'After ', time*1e9_dp, ' ns the relative error is ', error
    ! Order 4 on these cells reaches 1e-4; a wrong sign or layout would give an error near 1.
    if (.not. error < 3e-4_dp) error stop 'the fields are wrong'
  end subroutine

  !> Cuts each cell into six tetrahedra: one for each order in which a path from its lowest corner
  !> to its highest can take the three axes.
  subroutine make_mesh(vertices, tets)
    real(dp), allocatable, intent(out) :: vertices(:, :)
    integer, allocatable, intent(out) :: tets(:, :)
    integer, parameter :: STRIDE(3) = [1, CELLS(1) + 1, product(CELLS(:2) + 1)]
    integer :: vertex, corner(3), a, b, count
    allocate (vertices(3, product(CELLS + 1)), tets(4, 6*product(CELLS)))
    count = 0
    do vertex = 1, size(vertices, 2)
      corner = mod((vertex - 1)/STRIDE, CELLS + 1)
      vertices(:, vertex) = SIDES*corner/CELLS
      if (any(corner == CELLS)) cycle
      do a = 1, 3
        do b = 1, 3
          if (a == b) cycle
          count = count + 1
          tets(:, count) = vertex + [0, STRIDE(a), STRIDE(a) + STRIDE(b), sum(STRIDE)]
        end do
      end do
    end do
  end subroutine

  subroutine exact_mode(xyz, time, e, h)
    real(dp), intent(in) :: xyz(:, :, :), time
    real(dp), intent(out) :: e(:, :, :), h(:, :, :)
    e = 0
    h = 0
    associate (x => xyz(1, :, :), y => xyz(2, :, :), h0 => sin(OMEGA*time)/(Z0*norm2(K)))
      e(3, :, :) = sin(K(1)*x)*sin(K(2)*y)*cos(OMEGA*time)
      h(1, :, :) = -h0*K(2)*sin(K(1)*x)*cos(K(2)*y)
      h(2, :, :) = h0*K(1)*cos(K(1)*x)*sin(K(2)*y)
    end associate
  end subroutine
end program
