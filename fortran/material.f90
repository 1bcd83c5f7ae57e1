!> The calls of dgmaxwell/material.h.
module dgmaxwell_material
  use, intrinsic :: iso_c_binding
  use dgmaxwell_binding
  use dgmaxwell_problem
  use dgmaxwell_status
  use dgmaxwell_text
  implicit none
  private
  public :: dgm_problem_set_material_model, dgm_problem_get_permittivity

  integer, parameter, public :: DGM_MAX_POLES = 32

  type, bind(C), public :: dgm_debye
    real(c_double) :: delta, tau
  end type

  type, bind(C), public :: dgm_drude
    real(c_double) :: plasma, damping
  end type

  type, bind(C), public :: dgm_lorentz
    real(c_double) :: delta, resonance, damping
  end type

  type, bind(C), public :: dgm_measured_index
    real(c_double) :: frequency, n, k
  end type

  type, public :: dgm_material_model
    real(c_double) :: eps_r = 1, mu_r = 1, sigma = 0
    real(c_double), allocatable :: eps_r_tensor(:, :), mu_r_tensor(:, :), sigma_tensor(:, :)
    real(c_double) :: loss_tangent = 0
    type(dgm_debye), allocatable :: debye(:)
    type(dgm_drude), allocatable :: drude(:)
    type(dgm_lorentz), allocatable :: lorentz(:)
    type(dgm_measured_index), allocatable :: table(:)
  end type

  type, bind(C) :: material_model_c
    real(c_double) :: eps_r, mu_r, sigma
    type(c_ptr) :: eps_r_tensor = c_null_ptr, mu_r_tensor = c_null_ptr ! double
    type(c_ptr) :: sigma_tensor = c_null_ptr ! double
    real(c_double) :: loss_tangent = 0
    integer(c_int) :: debye_count = 0, drude_count = 0, lorentz_count = 0, table_count = 0
    type(c_ptr) :: debye = c_null_ptr ! dgm_debye
    type(c_ptr) :: drude = c_null_ptr ! dgm_drude
    type(c_ptr) :: lorentz = c_null_ptr ! dgm_lorentz
    type(c_ptr) :: table = c_null_ptr ! dgm_measured_index
  end type

  interface
    integer(c_int) function problem_set_material_model_c(problem, region, model) &
      bind(C, name="dgm_problem_set_material_model")
      import
      type(c_ptr), value :: problem
      type(c_ptr), value :: region ! char
      type(material_model_c), intent(in) :: model
    end function

    integer(c_int) function problem_get_permittivity_c(problem, region, frequency, eps) &
      bind(C, name="dgm_problem_get_permittivity")
      import
      type(c_ptr), value :: problem
      type(c_ptr), value :: region ! char
      real(c_double), value :: frequency
      real(c_double), intent(out) :: eps(2)
    end function
  end interface

contains

  subroutine point_at_tensor(problem, name, tensor, address, code)
    type(dgm_problem), intent(in) :: problem
    character(*), intent(in) :: name
    real(c_double), allocatable, intent(in), target :: tensor(:, :)
    type(c_ptr), intent(inout) :: address
    integer(c_int), intent(inout) :: code
    if (.not. allocated(tensor)) return
    call check_shape(problem, name, shape(tensor), [3, 3], code)
    if (code == DGM_OK) address = c_loc(tensor)
  end subroutine

  subroutine point_at_lists(model, to)
    type(dgm_material_model), intent(in), target :: model
    type(material_model_c), intent(inout) :: to
    if (allocated(model%debye)) to%debye_count = size(model%debye, kind=c_int)
    if (allocated(model%drude)) to%drude_count = size(model%drude, kind=c_int)
    if (allocated(model%lorentz)) to%lorentz_count = size(model%lorentz, kind=c_int)
    if (allocated(model%table)) to%table_count = size(model%table, kind=c_int)
    if (to%debye_count > 0) to%debye = c_loc(model%debye)
    if (to%drude_count > 0) to%drude = c_loc(model%drude)
    if (to%lorentz_count > 0) to%lorentz = c_loc(model%lorentz)
    if (to%table_count > 0) to%table = c_loc(model%table)
  end subroutine

  !> With no `region`, it fills every element that no named region covers.
  subroutine dgm_problem_set_material_model(problem, model, region, status)
    type(dgm_problem), intent(in) :: problem
    type(dgm_material_model), intent(in), target :: model
    character(*), intent(in), optional :: region
    integer, intent(out), optional :: status
    character(kind=c_char), allocatable, target :: copy(:)
    type(material_model_c) :: to
    integer(c_int) :: code
    code = DGM_OK
    to = material_model_c(model%eps_r, model%mu_r, model%sigma, loss_tangent=model%loss_tangent)
    call point_at_tensor(problem, 'model%eps_r_tensor', model%eps_r_tensor, to%eps_r_tensor, code)
    call point_at_tensor(problem, 'model%mu_r_tensor', model%mu_r_tensor, to%mu_r_tensor, code)
    call point_at_tensor(problem, 'model%sigma_tensor', model%sigma_tensor, to%sigma_tensor, code)
    call point_at_lists(model, to)
    if (code == DGM_OK) &
      code = problem_set_material_model_c(problem%ptr, c_text_or_null(region, copy), to)
    call report(problem, code, status)
  end subroutine

  subroutine dgm_problem_get_permittivity(problem, frequency, eps, region, status)
    type(dgm_problem), intent(in) :: problem
    real(c_double), intent(in) :: frequency
    complex(c_double_complex), intent(out) :: eps
    character(*), intent(in), optional :: region
    integer, intent(out), optional :: status
    character(kind=c_char), allocatable, target :: copy(:)
    real(c_double) :: parts(2)
    parts = 0
    call report(problem, problem_get_permittivity_c(problem%ptr, c_text_or_null(region, copy), &
      frequency, parts), status)
    eps = cmplx(parts(1), parts(2), c_double_complex)
  end subroutine
end module
