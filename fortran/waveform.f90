!> The waveforms of dgmaxwell/problem.h, and their form for C.
module dgmaxwell_waveform
  use, intrinsic :: iso_c_binding
  use dgmaxwell_binding
  implicit none
  private
  public :: convert_waveform

  integer, parameter, public :: DGM_WAVEFORM_PULSE = 0, DGM_WAVEFORM_GAUSSIAN = 1, &
    DGM_WAVEFORM_SINE = 2, DGM_WAVEFORM_TABLE = 3, DGM_WAVEFORM_HOST = 4, DGM_WAVEFORM_HEIDLER = 5

  type, bind(C), public :: dgm_heidler
    real(c_double) :: amplitude, rise, decay, n
  end type

  type, public :: dgm_waveform
    integer :: kind = DGM_WAVEFORM_PULSE
    real(c_double) :: amplitude = 1, delay = 0, width = 0, frequency = 0, ramp = 0
    real(c_double), allocatable :: times(:), values(:)
    type(dgm_heidler), allocatable :: terms(:)
  end type

  type, bind(C), public :: waveform_c
    integer(c_int) :: kind = DGM_WAVEFORM_PULSE
    real(c_double) :: amplitude = 1, delay = 0, width = 0, frequency = 0, ramp = 0
    integer(c_int64_t) :: count = 0
    type(c_ptr) :: times = c_null_ptr, values = c_null_ptr ! double
    type(c_ptr) :: terms = c_null_ptr ! dgm_heidler
  end type

contains

  !> `converted` points into `waveform`. With none, it is the pulse of amplitude 1.
  subroutine convert_waveform(object, waveform, converted, code)
    class(handle), intent(in) :: object
    type(dgm_waveform), intent(in), optional, target :: waveform
    type(waveform_c), intent(out) :: converted
    integer(c_int), intent(inout) :: code
    if (.not. present(waveform)) return
    converted = waveform_c(waveform%kind, waveform%amplitude, waveform%delay, waveform%width, &
      waveform%frequency, waveform%ramp)
    if (waveform%kind == DGM_WAVEFORM_HEIDLER .and. allocated(waveform%terms)) then
      converted%count = size(waveform%terms, kind=c_int64_t)
      if (converted%count > 0) converted%terms = c_loc(waveform%terms)
    end if
    if (waveform%kind /= DGM_WAVEFORM_TABLE) return
    if (allocated(waveform%times) .and. allocated(waveform%values)) then
      call check_shape(object, 'waveform%values', shape(waveform%values), shape(waveform%times), &
        code)
      converted%count = size(waveform%times, kind=c_int64_t)
      converted%times = doubles_or_null(waveform%times)
      converted%values = doubles_or_null(waveform%values)
    else
      call refuse(object, 'a table needs both `waveform%times` and `waveform%values`', code)
    end if
  end subroutine
end module
