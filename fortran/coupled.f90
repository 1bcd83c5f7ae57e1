!> The calls of dgmaxwell/embedding.h that take one step with a term of the host's, given at the
!> step's start, middle and end. The optional `amplitudes` has the shape (3, signals).
module dgmaxwell_coupled
  use, intrinsic :: iso_c_binding
  use dgmaxwell_binding
  use dgmaxwell_solver
  use dgmaxwell_status
  use dgmaxwell_unknowns, only: first_unknown
  implicit none
  private
  public :: dgm_solver_step_with_current, dgm_solver_step_with_device_current, &
    dgm_solver_step_forced, dgm_solver_step_device_forced

  interface dgm_solver_step_forced
    module procedure step_forced_1, step_forced_2
  end interface

  interface
    integer(c_int) function solver_step_with_current_c(solver, count, elements, index_base, &
      start, middle, end, signals, amplitudes) &
      bind(C, name="dgm_solver_step_with_current")
      import
      type(c_ptr), value :: solver
      integer(c_int64_t), value :: count
      type(c_ptr), value :: elements ! int32_t
      integer(c_int), value :: index_base
      real(c_double), intent(in) :: start(*), middle(*), end(*)
      integer(c_int), value :: signals
      type(c_ptr), value :: amplitudes ! double
    end function

    integer(c_int) function solver_step_with_device_current_c(solver, count, d_elements, &
      index_base, d_start, d_middle, d_end, signals, amplitudes) &
      bind(C, name="dgm_solver_step_with_device_current")
      import
      type(c_ptr), value :: solver
      integer(c_int64_t), value :: count
      type(c_ptr), value :: d_elements ! int32_t
      integer(c_int), value :: index_base
      type(c_ptr), value :: d_start, d_middle, d_end ! double
      integer(c_int), value :: signals
      type(c_ptr), value :: amplitudes ! double
    end function

    integer(c_int) function solver_step_forced_c(solver, field, first, count, start, middle, &
      end, signals, amplitudes) &
      bind(C, name="dgm_solver_step_forced")
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: field
      integer(c_int64_t), value :: first, count
      real(c_double), intent(in) :: start(*), middle(*), end(*)
      integer(c_int), value :: signals
      type(c_ptr), value :: amplitudes ! double
    end function

    integer(c_int) function solver_step_device_forced_c(solver, field, first, count, d_start, &
      d_middle, d_end, signals, amplitudes) &
      bind(C, name="dgm_solver_step_device_forced")
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: field
      integer(c_int64_t), value :: first, count
      type(c_ptr), value :: d_start, d_middle, d_end ! double
      integer(c_int), value :: signals
      type(c_ptr), value :: amplitudes ! double
    end function
  end interface

contains

  !> The current has the shape of the fields, in the listed elements or in all.
  subroutine dgm_solver_step_with_current(solver, start, middle, end, elements, amplitudes, status)
    type(dgm_solver), intent(in) :: solver
    real(c_double), intent(in) :: start(:, :, :), middle(:, :, :), end(:, :, :)
    integer(c_int32_t), intent(in), optional :: elements(:)
    real(c_double), intent(in), optional :: amplitudes(:, :)
    integer, intent(out), optional :: status
    integer(c_int) :: signals, code
    integer :: needed(3)
    call count_signals(solver, amplitudes, signals, code)
    needed = shape_of_fields(solver)
    if (present(elements)) needed(3) = size(elements)
    call check_shape(solver, 'start', shape(start), needed, code)
    call check_shape(solver, 'middle', shape(middle), needed, code)
    call check_shape(solver, 'end', shape(end), needed, code)
    if (code == DGM_OK) call step(elements, amplitudes)
    call report(solver, code, status)
  contains
    subroutine step(elements, amplitudes)
      integer(c_int32_t), intent(in), optional, target :: elements(*)
      real(c_double), intent(in), optional, target :: amplitudes(*)
      code = solver_step_with_current_c(solver%ptr, size(start, 3, c_int64_t), &
        integers_or_null(elements), 1_c_int, start, middle, end, signals, &
        doubles_or_null(amplitudes))
    end subroutine
  end subroutine

  !> A list needs its `count`.
  subroutine dgm_solver_step_with_device_current(solver, d_start, d_middle, d_end, d_elements, &
    count, amplitudes, status)
    type(dgm_solver), intent(in) :: solver
    type(c_ptr), intent(in) :: d_start, d_middle, d_end
    type(c_ptr), intent(in), optional :: d_elements
    integer, intent(in), optional :: count
    real(c_double), intent(in), optional :: amplitudes(:, :)
    integer, intent(out), optional :: status
    integer(c_int) :: signals, code
    integer :: extents(3)
    call count_signals(solver, amplitudes, signals, code)
    extents = shape_of_fields(solver)
    if (present(count)) extents(3) = count
    if (present(d_elements) .and. .not. present(count)) &
      call refuse(solver, '`d_elements` is given without `count`; give its length too', code)
    if (code == DGM_OK) call step(amplitudes)
    call report(solver, code, status)
  contains
    subroutine step(amplitudes)
      real(c_double), intent(in), optional, target :: amplitudes(*)
      code = solver_step_with_device_current_c(solver%ptr, int(extents(3), c_int64_t), &
        address_or_null(d_elements), 1_c_int, d_start, d_middle, d_end, signals, &
        doubles_or_null(amplitudes))
    end subroutine
  end subroutine

  subroutine step_forced_1(solver, field, start, middle, end, first, amplitudes, status)
    type(dgm_solver), intent(in) :: solver
    integer, intent(in) :: field
    real(c_double), intent(in) :: start(:), middle(:), end(:)
    integer, intent(in), optional :: first
    real(c_double), intent(in), optional :: amplitudes(:, :)
    integer, intent(out), optional :: status
    integer(c_int) :: signals, code
    call count_signals(solver, amplitudes, signals, code)
    call check_shape(solver, 'middle', shape(middle), shape(start), code)
    call check_shape(solver, 'end', shape(end), shape(start), code)
    if (code == DGM_OK) code = step_forced(solver, field, first, size(start, kind=c_int64_t), &
      start, middle, end, signals, amplitudes)
    call report(solver, code, status)
  end subroutine

  subroutine step_forced_2(solver, field, start, middle, end, first, amplitudes, status)
    type(dgm_solver), intent(in) :: solver
    integer, intent(in) :: field
    real(c_double), intent(in) :: start(:, :), middle(:, :), end(:, :)
    integer, intent(in), optional :: first
    real(c_double), intent(in), optional :: amplitudes(:, :)
    integer, intent(out), optional :: status
    integer(c_int) :: signals, code
    call count_signals(solver, amplitudes, signals, code)
    call check_shape(solver, 'middle', shape(middle), shape(start), code)
    call check_shape(solver, 'end', shape(end), shape(start), code)
    if (code == DGM_OK) code = step_forced(solver, field, first, size(start, kind=c_int64_t), &
      start, middle, end, signals, amplitudes)
    call report(solver, code, status)
  end subroutine

  integer(c_int) function step_forced(solver, field, first, count, start, middle, end, signals, &
    amplitudes)
    type(dgm_solver), intent(in) :: solver
    integer, intent(in) :: field
    integer, intent(in), optional :: first
    integer(c_int64_t), intent(in) :: count
    real(c_double), intent(in) :: start(*), middle(*), end(*)
    integer(c_int), intent(in) :: signals
    real(c_double), intent(in), optional, target :: amplitudes(*)
    step_forced = solver_step_forced_c(solver%ptr, int(field, c_int), first_unknown(first), count, &
      start, middle, end, signals, doubles_or_null(amplitudes))
  end function

  subroutine dgm_solver_step_device_forced(solver, field, count, d_start, d_middle, d_end, first, &
    amplitudes, status)
    type(dgm_solver), intent(in) :: solver
    integer, intent(in) :: field, count
    type(c_ptr), intent(in) :: d_start, d_middle, d_end
    integer, intent(in), optional :: first
    real(c_double), intent(in), optional :: amplitudes(:, :)
    integer, intent(out), optional :: status
    integer(c_int) :: signals, code
    call count_signals(solver, amplitudes, signals, code)
    if (code == DGM_OK) call step(amplitudes)
    call report(solver, code, status)
  contains
    subroutine step(amplitudes)
      real(c_double), intent(in), optional, target :: amplitudes(*)
      code = solver_step_device_forced_c(solver%ptr, int(field, c_int), first_unknown(first), &
        int(count, c_int64_t), d_start, d_middle, d_end, signals, doubles_or_null(amplitudes))
    end subroutine
  end subroutine

  subroutine count_signals(solver, amplitudes, signals, code)
    type(dgm_solver), intent(in) :: solver
    real(c_double), intent(in), optional :: amplitudes(:, :)
    integer(c_int), intent(out) :: signals, code
    code = DGM_OK
    signals = 0
    if (.not. present(amplitudes)) return
    signals = size(amplitudes, 2, c_int)
    call check_shape(solver, 'amplitudes', shape(amplitudes), [3, ANY_EXTENT], code)
  end subroutine

  !> Any shape will do for a solver without nodes; the call that follows reports it.
  function shape_of_fields(solver) result(extents)
    type(dgm_solver), intent(in) :: solver
    integer :: extents(3), status
    type(dgm_plan) :: plan
    call dgm_solver_get_plan(solver, plan, status)
    extents = ANY_EXTENT
    if (status /= DGM_OK) return
    if (plan%nodes_per_element > 0) extents = [3, plan%nodes_per_element, int(plan%elements)]
  end function
end module
