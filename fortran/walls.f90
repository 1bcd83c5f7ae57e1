!> The calls of dgmaxwell/walls.h. With no `surface`, each assigns every exterior face that no named
!> surface covers.
module dgmaxwell_walls
  use, intrinsic :: iso_c_binding
  use dgmaxwell_binding
  use dgmaxwell_problem
  use dgmaxwell_status
  use dgmaxwell_text
  implicit none
  private
  public :: dgm_problem_set_resistance, dgm_problem_set_conductor

  interface
    integer(c_int) function problem_set_resistance_c(problem, surface, ohms_per_square) &
      bind(C, name="dgm_problem_set_resistance")
      import
      type(c_ptr), value :: problem
      type(c_ptr), value :: surface ! char
      real(c_double), value :: ohms_per_square
    end function

    integer(c_int) function problem_set_conductor_c(problem, surface, siemens_per_metre) &
      bind(C, name="dgm_problem_set_conductor")
      import
      type(c_ptr), value :: problem
      type(c_ptr), value :: surface ! char
      real(c_double), value :: siemens_per_metre
    end function
  end interface

contains

  subroutine dgm_problem_set_resistance(problem, ohms_per_square, surface, status)
    type(dgm_problem), intent(in) :: problem
    real(c_double), intent(in) :: ohms_per_square
    character(*), intent(in), optional :: surface
    integer, intent(out), optional :: status
    character(kind=c_char), allocatable, target :: copy(:)
    call report(problem, &
      problem_set_resistance_c(problem%ptr, c_text_or_null(surface, copy), ohms_per_square), status)
  end subroutine

  subroutine dgm_problem_set_conductor(problem, siemens_per_metre, surface, status)
    type(dgm_problem), intent(in) :: problem
    real(c_double), intent(in) :: siemens_per_metre
    character(*), intent(in), optional :: surface
    integer, intent(out), optional :: status
    character(kind=c_char), allocatable, target :: copy(:)
    call report(problem, problem_set_conductor_c(problem%ptr, c_text_or_null(surface, copy), &
      siemens_per_metre), status)
  end subroutine
end module
