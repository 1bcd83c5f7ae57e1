!> The library against the code's own loop, and against the exact cavity.
module prism_checks
  use dgmaxwell
  use prism_mesh
  use prism_model
  use prism_on_library
  use prism_own_loop
  implicit none
  private
  public :: check_agreement, check_frequency, distance

  real(dp), parameter :: wave(3) = pi/box !< Of the mode TM111.

contains

  real(dp) function distance(a, b)
    real(dp), intent(in) :: a(:, :), b(:, :)
    distance = norm2(a - b)/norm2(b)
  end function

  !> The port's pulse into a filled box, on each style of mesh.
  subroutine check_agreement(context, options)
    type(dgm_context), intent(in) :: context
    type(dgm_options), intent(in) :: options
    integer, parameter :: steps = 400
    type(mesh) :: m
    type(model) :: p
    type(dgm_operator) :: op
    type(dgm_operator_info) :: info
    real(dp), allocatable, dimension(:, :) :: e, h, own_e, own_h, samples, records
    real(dp) :: errors(3)
    integer :: style, expected(3)
    do style = REGULAR, IRREGULAR
      call make_mesh([7, 6, 5], style, m)
      call make_model(m, .true., p)
      allocate (e(9, p%elements), h(9, p%elements), source=0.0_dp)
      allocate (own_e, own_h, source=e)
      allocate (samples(1 + size(p%port_edges), steps + 1), records(size(p%port_edges), steps))
      call make_operator(context, p, 1.0_dp, options, op)
      call run_on_library(op, options, e, h, samples)
      call run_own_loop(p, samples(1, 2), own_e, own_h, records)
      call dgm_operator_get_info(op, info)
      call dgm_operator_destroy(op)
      errors = [distance(e, own_e), distance(h, own_h), distance(samples(2:, 2:), records)]
      print '(i0, a, i0, a, es8.2, a, 3es9.2)', info%elements, ' prisms with ', &
        info%distinct_blocks, ' blocks after ', samples(1, steps + 1), &
        ' s: E, H and the records differ by', errors
      if (.not. all(errors < 1e-12_dp)) error stop 'the two loops disagree'
      ! The floor, the ceiling and the layers between; two triangles, each with up to two walls.
      expected = [3*2*4, 3*m%triangles, p%elements]
      if (info%distinct_blocks /= expected(style)) error stop 'equal blocks are not shared'
      deallocate (e, h, own_e, own_h, samples, records)
    end do
  end subroutine

  function exact_mode(x) result(e)
    real(dp), intent(in) :: x(3)
    real(dp) :: e(3), s(3), c(3)
    s = sin(wave*x)
    c = cos(wave*x)
    e = [-wave(1)*wave(3)*c(1)*s(2)*s(3), -wave(2)*wave(3)*s(1)*c(2)*s(3), &
      sum(wave(1:2)**2)*s(1)*s(2)*c(3)]
  end function

  !> Starts the empty box in the exact mode, and times a period of its share of the fields.
  real(dp) function measure_frequency(context, options, cells) result(frequency)
    type(dgm_context), intent(in) :: context
    type(dgm_options), intent(in) :: options
    integer, intent(in) :: cells
    type(mesh) :: m
    type(model) :: p
    type(dgm_operator) :: op
    type(dgm_solver) :: solver
    type(dgm_plan) :: plan
    real(dp), allocatable :: mode(:, :), e(:, :), crossings(:)
    real(dp) :: ends(3, 2), before, share
    integer :: k, edge, step
    call make_mesh([cells, cells, cells], REGULAR, m)
    call make_model(m, .false., p)
    allocate (mode(9, p%elements), e(9, p%elements), crossings(0))
    do k = 1, p%elements
      do edge = 1, 9
        ends = edge_of(m, k, edge)
        mode(edge, k) = dot_product(exact_mode(sum(ends, 2)/2), ends(:, 2) - ends(:, 1))
      end do
    end do
    call make_operator(context, p, 0.0_dp, options, op)
    call dgm_solver_create_from_operator(op, solver, options)
    call dgm_solver_allocate(solver)
    call dgm_solver_get_plan(solver, plan)
    call dgm_solver_set_unknowns(solver, E_FIELD, mode)
    before = sum(mode**2)
    do step = 1, plan%buffered_steps - 1
      call dgm_solver_step(solver, 1)
      call dgm_solver_get_unknowns(solver, E_FIELD, e)
      share = sum(e*mode)
      if (share*before < 0) crossings = [crossings, step - share/(share - before)]
      if (size(crossings) == 3) exit
      before = share
    end do
    if (size(crossings) < 3) error stop 'the mode does not ring'
    frequency = 1/((crossings(3) - crossings(1))*plan%time_step)
    call dgm_solver_destroy(solver)
    call dgm_operator_destroy(op)
  end function

  !> Lowest-order edge elements give frequencies to second order.
  subroutine check_frequency(context, options)
    type(dgm_context), intent(in) :: context
    type(dgm_options), intent(in) :: options
    integer, parameter :: cells(2) = [6, 12]
    real(dp), parameter :: exact = c0*norm2(wave)/(2*pi)
    real(dp) :: errors(2), rate
    integer :: i
    do i = 1, 2
      errors(i) = measure_frequency(context, options, cells(i))/exact - 1
      print '(i0, a, f0.4, a, es10.2)', cells(i), ' cells a side: the exact ', exact/1e9_dp, &
        ' GHz is off by', errors(i)
    end do
    rate = log(errors(1)/errors(2))/log(2.0_dp)
    print '(a, f0.2)', 'the error falls at order ', rate
    if (.not. abs(rate - 2) < 0.2_dp) error stop 'the frequency does not converge at order 2'
  end subroutine
end module
