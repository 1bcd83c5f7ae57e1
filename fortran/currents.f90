!> The line and surface currents of dgmaxwell/currents.h.
module dgmaxwell_currents
  use, intrinsic :: iso_c_binding
  use dgmaxwell_binding
  use dgmaxwell_problem
  use dgmaxwell_status
  use dgmaxwell_text
  use dgmaxwell_waveform
  implicit none
  private
  public :: dgm_problem_add_line_current, dgm_problem_add_surface_current

  integer, parameter, public :: DGM_ELECTRIC_CURRENT = 0, DGM_MAGNETIC_CURRENT = 1

  interface
    integer(c_int) function problem_add_line_current_c(problem, name, count, path, speed, decay, &
      waveform) bind(C, name="dgm_problem_add_line_current")
      import
      type(c_ptr), value :: problem
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int), value :: count
      real(c_double), intent(in) :: path(*)
      real(c_double), value :: speed, decay
      type(waveform_c), intent(in) :: waveform
    end function

    integer(c_int) function problem_add_surface_current_c(problem, name, surface, direction, kind, &
      waveform) bind(C, name="dgm_problem_add_surface_current")
      import
      type(c_ptr), value :: problem
      character(kind=c_char), intent(in) :: name(*), surface(*)
      real(c_double), intent(in) :: direction(3)
      integer(c_int), value :: kind
      type(waveform_c), intent(in) :: waveform
    end function
  end interface

contains

  subroutine dgm_problem_add_line_current(problem, name, path, speed, decay, waveform, status)
    type(dgm_problem), intent(in) :: problem
    character(*), intent(in) :: name
    real(c_double), intent(in) :: path(:, :)
    real(c_double), intent(in), optional :: speed, decay
    type(dgm_waveform), intent(in), optional, target :: waveform
    integer, intent(out), optional :: status
    type(waveform_c) :: converted
    real(c_double) :: speed_or_zero, decay_or_zero
    integer(c_int) :: code
    code = DGM_OK
    speed_or_zero = 0
    decay_or_zero = 0
    if (present(speed)) speed_or_zero = speed
    if (present(decay)) decay_or_zero = decay
    call check_shape(problem, 'path', shape(path), [3, ANY_EXTENT], code)
    call convert_waveform(problem, waveform, converted, code)
    if (code == DGM_OK) code = problem_add_line_current_c(problem%ptr, c_text(name), &
      size(path, 2, c_int), path, speed_or_zero, decay_or_zero, converted)
    call report(problem, code, status)
  end subroutine

  subroutine dgm_problem_add_surface_current(problem, name, surface, direction, kind, waveform, &
    status)
    type(dgm_problem), intent(in) :: problem
    character(*), intent(in) :: name, surface
    real(c_double), intent(in) :: direction(:)
    integer, intent(in) :: kind
    type(dgm_waveform), intent(in), optional, target :: waveform
    integer, intent(out), optional :: status
    type(waveform_c) :: converted
    integer(c_int) :: code
    code = DGM_OK
    call check_shape(problem, 'direction', shape(direction), [3], code)
    call convert_waveform(problem, waveform, converted, code)
    if (code == DGM_OK) code = problem_add_surface_current_c(problem%ptr, c_text(name), &
      c_text(surface), direction, kind, converted)
    call report(problem, code, status)
  end subroutine
end module
