!> The call of dgmaxwell/plane_wave.h.
module dgmaxwell_plane_wave
  use, intrinsic :: iso_c_binding
  use dgmaxwell_binding
  use dgmaxwell_problem
  use dgmaxwell_status
  use dgmaxwell_text
  use dgmaxwell_waveform
  implicit none
  private
  public :: dgm_problem_add_plane_wave

  interface
    integer(c_int) function problem_add_plane_wave_c(problem, name, direction, polarization, &
      waveform) bind(C, name="dgm_problem_add_plane_wave")
      import
      type(c_ptr), value :: problem
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), intent(in) :: direction(3), polarization(3)
      type(waveform_c), intent(in) :: waveform
    end function
  end interface

contains

  subroutine dgm_problem_add_plane_wave(problem, name, direction, polarization, waveform, status)
    type(dgm_problem), intent(in) :: problem
    character(*), intent(in) :: name
    real(c_double), intent(in) :: direction(:), polarization(:)
    type(dgm_waveform), intent(in), optional, target :: waveform
    integer, intent(out), optional :: status
    type(waveform_c) :: converted
    integer(c_int) :: code
    code = DGM_OK
    call check_shape(problem, 'direction', shape(direction), [3], code)
    call check_shape(problem, 'polarization', shape(polarization), [3], code)
    call convert_waveform(problem, waveform, converted, code)
    if (code == DGM_OK) &
      code = problem_add_plane_wave_c(problem%ptr, c_text(name), direction, polarization, converted)
    call report(problem, code, status)
  end subroutine
end module
