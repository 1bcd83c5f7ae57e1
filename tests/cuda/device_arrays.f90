!> Device addresses and a stream from Fortran, as an OpenACC host has them.
program device_arrays
  use, intrinsic :: iso_c_binding
  use checks
  use dgmaxwell
  implicit none
  interface
    integer(c_int) function malloc_managed(address, bytes, flags) bind(C, name="cudaMallocManaged")
      import
      type(c_ptr), intent(out) :: address
      integer(c_size_t), value :: bytes
      integer(c_int), value :: flags
    end function
  end interface
  real(dp), parameter :: EPS0 = 1/(1.25663706127e-6_dp*299792458.0_dp**2)
  integer, parameter :: SKIPPED = 77
  type(box) :: b
  type(c_ptr) :: d_e, d_list, stream
  real(dp), pointer :: e(:, :, :)
  integer(c_int32_t), pointer :: list(:)
  integer :: status

  if (malloc_managed(d_e, 8_c_size_t*3*10*6, 1) /= 0) stop SKIPPED
  call check(malloc_managed(d_list, 4_c_size_t*6, 1) == 0, 'a list is allocated')
  call c_f_pointer(d_e, e, [3, 10, 6])
  call c_f_pointer(d_list, list, [6])
  call make_box(b)
  call dgm_problem_set_boundary(b%problem, DGM_BOUNDARY_PMC)
  call dgm_solver_create(b%problem, b%solver, dgm_options(backend=DGM_BACKEND_GPU, device_fields=1))
  call dgm_solver_get_plan(b%solver, b%plan)
  call dgm_solver_set_stream(b%solver, c_null_ptr)
  call dgm_solver_allocate(b%solver)
  call dgm_solver_get_stream(b%solver, stream)
  call check(.not. c_associated(stream), 'the stream is the default one')

  e = -EPS0/b%plan%time_step
  list = [6, 5, 4, 3, 2, 1]
  call dgm_solver_step_with_device_current(b%solver, d_e, d_e, d_e, d_list, status=status)
  call check_refused(b%context, status, '`count`')
  call dgm_solver_step_with_device_current(b%solver, d_e, d_e, d_e, d_list, 6)
  call dgm_solver_step_with_device_current(b%solver, d_e, d_e, d_e)
  call dgm_solver_get_device_fields(b%solver, d_e)
  call dgm_solver_synchronize(b%solver)
  call check(all(same(e, 2.0_dp)), 'a uniform current charges the box')

  e = 1
  call dgm_solver_set_device_fields(b%solver, d_e, first=2, count=3)
  call dgm_solver_get_device_fields(b%solver, d_e)
  call dgm_solver_synchronize(b%solver)
  call check(all(same(e(1, 1, :), [2d0, 1d0, 1d0, 1d0, 2d0, 2d0])), 'ranges count from 1')
  call finish(b)
end program
