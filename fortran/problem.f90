!> The calls of dgmaxwell/problem.h.
module dgmaxwell_problem
  use, intrinsic :: iso_c_binding
  use dgmaxwell_binding
  use dgmaxwell_mesh
  use dgmaxwell_status
  use dgmaxwell_text
  use dgmaxwell_waveform
  implicit none
  private
  public :: dgm_problem_create, dgm_problem_destroy, dgm_problem_set_order, dgm_problem_set_band, &
    dgm_problem_set_end_time, dgm_problem_set_material, dgm_problem_set_boundary, &
    dgm_problem_set_periodic, dgm_problem_add_dipole, dgm_problem_add_probe, &
    dgm_problem_request_resonances, dgm_problem_get_resolution, dgm_problem_get_probe_resolution

  integer, parameter, public :: DGM_MAX_ORDER = 8
  integer, parameter, public :: DGM_BOUNDARY_NONE = 0, DGM_BOUNDARY_PEC = 1, DGM_BOUNDARY_PMC = 2, &
    DGM_BOUNDARY_ABSORBING = 3, DGM_BOUNDARY_PML = 4

  type, extends(handle), public :: dgm_problem
  end type

  type, bind(C), public :: dgm_material
    real(c_double) :: eps_r = 1, mu_r = 1, sigma = 0
  end type

  type, bind(C), public :: dgm_resolution
    real(c_double) :: element_size, frequency, points_per_wavelength
    real(c_double) :: source_distance, source_clearance
  end type

  interface
    integer(c_int) function problem_create_c(mesh, problem) bind(C, name="dgm_problem_create")
      import
      type(c_ptr), value :: mesh
      type(c_ptr), intent(out) :: problem
    end function

    subroutine problem_destroy_c(problem) bind(C, name="dgm_problem_destroy")
      import
      type(c_ptr), value :: problem
    end subroutine

    integer(c_int) function problem_set_order_c(problem, order) &
      bind(C, name="dgm_problem_set_order")
      import
      type(c_ptr), value :: problem
      integer(c_int), value :: order
    end function

    integer(c_int) function problem_set_band_c(problem, low, high) &
      bind(C, name="dgm_problem_set_band")
      import
      type(c_ptr), value :: problem
      real(c_double), value :: low, high
    end function

    integer(c_int) function problem_set_end_time_c(problem, seconds) &
      bind(C, name="dgm_problem_set_end_time")
      import
      type(c_ptr), value :: problem
      real(c_double), value :: seconds
    end function

    integer(c_int) function problem_set_material_c(problem, region, material) &
      bind(C, name="dgm_problem_set_material")
      import
      type(c_ptr), value :: problem
      type(c_ptr), value :: region ! char
      type(dgm_material), intent(in) :: material
    end function

    integer(c_int) function problem_set_boundary_c(problem, surface, boundary) &
      bind(C, name="dgm_problem_set_boundary")
      import
      type(c_ptr), value :: problem
      type(c_ptr), value :: surface ! char
      integer(c_int), value :: boundary
    end function

    integer(c_int) function problem_set_periodic_c(problem, surface, other) &
      bind(C, name="dgm_problem_set_periodic")
      import
      type(c_ptr), value :: problem
      character(kind=c_char), intent(in) :: surface(*), other(*)
    end function

    integer(c_int) function problem_add_dipole_c(problem, name, at, direction, waveform) &
      bind(C, name="dgm_problem_add_dipole")
      import
      type(c_ptr), value :: problem
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), intent(in) :: at(3), direction(3)
      type(waveform_c), intent(in) :: waveform
    end function

    integer(c_int) function problem_add_probe_c(problem, name, at) &
      bind(C, name="dgm_problem_add_probe")
      import
      type(c_ptr), value :: problem
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), intent(in) :: at(3)
    end function

    integer(c_int) function problem_request_resonances_c(problem) &
      bind(C, name="dgm_problem_request_resonances")
      import
      type(c_ptr), value :: problem
    end function

    integer(c_int) function problem_get_resolution_c(problem, resolution) &
      bind(C, name="dgm_problem_get_resolution")
      import
      type(c_ptr), value :: problem
      type(dgm_resolution), intent(out) :: resolution
    end function

    integer(c_int) function problem_get_probe_resolution_c(problem, probe, resolution) &
      bind(C, name="dgm_problem_get_probe_resolution")
      import
      type(c_ptr), value :: problem
      integer(c_int), value :: probe
      type(dgm_resolution), intent(out) :: resolution
    end function
  end interface

contains

  subroutine dgm_problem_create(mesh, problem, status)
    type(dgm_mesh), intent(in) :: mesh
    type(dgm_problem), intent(out) :: problem
    integer, intent(out), optional :: status
    problem%context = mesh%context
    call report(mesh, problem_create_c(mesh%ptr, problem%ptr), status)
  end subroutine

  subroutine dgm_problem_destroy(problem)
    type(dgm_problem), intent(inout) :: problem
    call problem_destroy_c(problem%ptr)
    call forget(problem)
  end subroutine

  subroutine dgm_problem_set_order(problem, order, status)
    type(dgm_problem), intent(in) :: problem
    integer, intent(in) :: order
    integer, intent(out), optional :: status
    call report(problem, problem_set_order_c(problem%ptr, int(order, c_int)), status)
  end subroutine

  subroutine dgm_problem_set_band(problem, low, high, status)
    type(dgm_problem), intent(in) :: problem
    real(c_double), intent(in) :: low, high
    integer, intent(out), optional :: status
    call report(problem, problem_set_band_c(problem%ptr, low, high), status)
  end subroutine

  subroutine dgm_problem_set_end_time(problem, seconds, status)
    type(dgm_problem), intent(in) :: problem
    real(c_double), intent(in) :: seconds
    integer, intent(out), optional :: status
    call report(problem, problem_set_end_time_c(problem%ptr, seconds), status)
  end subroutine

  !> With no `region`, it fills every element that no named region covers.
  subroutine dgm_problem_set_material(problem, material, region, status)
    type(dgm_problem), intent(in) :: problem
    type(dgm_material), intent(in) :: material
    character(*), intent(in), optional :: region
    integer, intent(out), optional :: status
    character(kind=c_char), allocatable, target :: copy(:)
    call report(problem, &
      problem_set_material_c(problem%ptr, c_text_or_null(region, copy), material), status)
  end subroutine

  !> With no `surface`, it assigns every exterior face that no named surface covers.
  subroutine dgm_problem_set_boundary(problem, boundary, surface, status)
    type(dgm_problem), intent(in) :: problem
    integer, intent(in) :: boundary
    character(*), intent(in), optional :: surface
    integer, intent(out), optional :: status
    character(kind=c_char), allocatable, target :: copy(:)
    call report(problem, problem_set_boundary_c(problem%ptr, c_text_or_null(surface, copy), &
      int(boundary, c_int)), status)
  end subroutine

  subroutine dgm_problem_set_periodic(problem, surface, other, status)
    type(dgm_problem), intent(in) :: problem
    character(*), intent(in) :: surface, other
    integer, intent(out), optional :: status
    call report(problem, problem_set_periodic_c(problem%ptr, c_text(surface), c_text(other)), &
      status)
  end subroutine

  subroutine dgm_problem_add_dipole(problem, name, at, direction, waveform, status)
    type(dgm_problem), intent(in) :: problem
    character(*), intent(in) :: name
    real(c_double), intent(in) :: at(:), direction(:)
    type(dgm_waveform), intent(in), optional, target :: waveform
    integer, intent(out), optional :: status
    type(waveform_c) :: converted
    integer(c_int) :: code
    code = DGM_OK
    call check_shape(problem, 'at', shape(at), [3], code)
    call check_shape(problem, 'direction', shape(direction), [3], code)
    call convert_waveform(problem, waveform, converted, code)
    if (code == DGM_OK) &
      code = problem_add_dipole_c(problem%ptr, c_text(name), at, direction, converted)
    call report(problem, code, status)
  end subroutine

  subroutine dgm_problem_add_probe(problem, name, at, status)
    type(dgm_problem), intent(in) :: problem
    character(*), intent(in) :: name
    real(c_double), intent(in) :: at(:)
    integer, intent(out), optional :: status
    integer(c_int) :: code
    code = DGM_OK
    call check_shape(problem, 'at', shape(at), [3], code)
    if (code == DGM_OK) code = problem_add_probe_c(problem%ptr, c_text(name), at)
    call report(problem, code, status)
  end subroutine

  subroutine dgm_problem_request_resonances(problem, status)
    type(dgm_problem), intent(in) :: problem
    integer, intent(out), optional :: status
    call report(problem, problem_request_resonances_c(problem%ptr), status)
  end subroutine

  subroutine dgm_problem_get_resolution(problem, resolution, status)
    type(dgm_problem), intent(in) :: problem
    type(dgm_resolution), intent(out) :: resolution
    integer, intent(out), optional :: status
    call report(problem, problem_get_resolution_c(problem%ptr, resolution), status)
  end subroutine

  subroutine dgm_problem_get_probe_resolution(problem, probe, resolution, status)
    type(dgm_problem), intent(in) :: problem
    integer, intent(in) :: probe
    type(dgm_resolution), intent(out) :: resolution
    integer, intent(out), optional :: status
    call report(problem, &
      problem_get_probe_resolution_c(problem%ptr, int(probe - 1, c_int), resolution), status)
  end subroutine
end module
