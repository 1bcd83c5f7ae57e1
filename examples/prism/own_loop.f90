!> The code's own time loop: classical RK4 with the flux in every stage, on OpenMP. Each stage is
!> one pass over the elements, with no temporaries.
module prism_own_loop
  use, intrinsic :: iso_fortran_env, only: int64
  use prism_mesh, only: dp
  use prism_model
  implicit none
  private
  public :: run_own_loop

contains

  !> records(:, n) is E on the port's edges after step n.
  subroutine run_own_loop(p, dt, e, h, records, seconds)
    type(model), intent(in) :: p
    real(dp), intent(in) :: dt
    real(dp), intent(inout) :: e(9, p%elements), h(9, p%elements)
    real(dp), intent(out) :: records(:, :)
    real(dp), intent(out), optional :: seconds !< Of the steps alone.
    real(dp), allocatable, dimension(:, :) :: e1, h1, e2, h2, e_sum, h_sum
    integer, allocatable :: port_of(:)
    integer :: step, k
    integer(int64) :: start, finish, rate
    allocate (e1, h1, e2, h2, e_sum, h_sum, mold=e)
    allocate (port_of(p%elements), source=0)
    port_of(p%port_elements) = [(k, k=1, size(p%port_elements))]
    !$omp parallel do
    do k = 1, p%elements ! Each thread is the first to touch its own part.
      e1(:, k) = 0; h1(:, k) = 0; e2(:, k) = 0; h2(:, k) = 0; e_sum(:, k) = 0; h_sum(:, k) = 0
    end do

    call system_clock(start, rate)
    do step = 1, size(records, 2)
      call stage(1, port_signal((step - 1)*dt), e, h, e1, h1)
      call stage(2, port_signal((step - 0.5_dp)*dt), e1, h1, e2, h2)
      call stage(3, port_signal((step - 0.5_dp)*dt), e2, h2, e1, h1)
      call stage(4, port_signal(step*dt), e1, h1, e2, h2)
      do k = 1, size(p%port_elements)
        records(3*k - 2:3*k, step) = e(1:3, p%port_elements(k))
      end do
    end do
    call system_clock(finish)
    if (present(seconds)) seconds = real(finish - start, dp)/rate

  contains

    subroutine stage(number, signal, e_in, h_in, e_out, h_out)
      integer, intent(in) :: number
      real(dp), intent(in) :: signal, e_in(9, p%elements), h_in(9, p%elements)
      real(dp), intent(inout) :: e_out(9, p%elements), h_out(9, p%elements)
      real(dp) :: de(9), dh(9), source(9)
      integer :: k
      !$omp parallel do private(de, dh, source)
      do k = 1, p%elements
        source = 0
        if (port_of(k) > 0) source = signal*p%port_current(:, port_of(k))
        call element_rates(e_in(:, k), h_in(:, k), e_in, h_in, source, p%eps(k), &
          p%inverse_mass(:, :, k), p%curl(:, :, k), p%own_ee(:, :, k), p%own_eh(:, :, k), &
          p%own_he(:, :, k), p%own_hh(:, :, k), p%far_ee(:, :, k), p%far_eh(:, :, k), &
          p%far_he(:, :, k), p%far_hh(:, :, k), p%far_edges(:, :, k), de, dh)
        if (number == 4) then
          e(:, k) = e(:, k) + dt/6*(e_sum(:, k) + de)
          h(:, k) = h(:, k) + dt/6*(h_sum(:, k) + dh)
        else
          e_sum(:, k) = merge(de, e_sum(:, k) + 2*de, number == 1)
          h_sum(:, k) = merge(dh, h_sum(:, k) + 2*dh, number == 1)
          e_out(:, k) = e(:, k) + merge(dt, dt/2, number == 3)*de
          h_out(:, k) = h(:, k) + merge(dt, dt/2, number == 3)*dh
        end if
      end do
    end subroutine
  end subroutine

  pure subroutine element_rates(e, h, all_e, all_h, source, eps, inverse_mass, curl, own_ee, &
    own_eh, own_he, own_hh, far_ee, far_eh, far_he, far_hh, far_edges, de, dh)
    real(dp), intent(in) :: e(9), h(9), all_e(*), all_h(*), source(9), eps
    real(dp), intent(in), dimension(9, 9) :: inverse_mass, curl, own_ee, own_eh, own_he, own_hh
    real(dp), intent(in), dimension(9, 8) :: far_ee, far_eh, far_he, far_hh
    integer, intent(in) :: far_edges(9, 8)
    real(dp), intent(out) :: de(9), dh(9)
    real(dp) :: e_terms(9), h_terms(9)
    integer :: i, j, far
    e_terms = 0
    h_terms = source
    do j = 1, 9
      e_terms = e_terms + own_ee(:, j)*e(j) + (own_eh(:, j) + curl(:, j))*h(j)
      h_terms = h_terms + own_hh(:, j)*h(j) + (own_he(:, j) - curl(:, j))*e(j)
    end do
    do j = 1, 8
      do i = 1, 9
        far = max(far_edges(i, j), 1) ! Where there is none, the tables hold zero.
        e_terms(i) = e_terms(i) + far_ee(i, j)*all_e(far) + far_eh(i, j)*all_h(far)
        h_terms(i) = h_terms(i) + far_he(i, j)*all_e(far) + far_hh(i, j)*all_h(far)
      end do
    end do
    de = 0
    dh = 0
    do j = 1, 9
      de = de + inverse_mass(:, j)*e_terms(j)
      dh = dh + inverse_mass(:, j)*h_terms(j)
    end do
    de = de*(1/eps)
    dh = dh*(1/mu0)
  end subroutine
end module
