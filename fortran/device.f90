!> The calls of dgmaxwell/embedding.h that move values to and from arrays on the device. Those are
!> given by their addresses, so their shapes cannot be checked.
module dgmaxwell_device
  use, intrinsic :: iso_c_binding
  use dgmaxwell_binding
  use dgmaxwell_solver
  use dgmaxwell_status
  use dgmaxwell_unknowns, only: first_unknown
  implicit none
  private
  public :: dgm_solver_set_device_fields, dgm_solver_get_device_fields, &
    dgm_solver_get_device_field_rates, dgm_solver_set_device_unknowns, &
    dgm_solver_get_device_unknowns, dgm_solver_get_device_rates

  interface
    integer(c_int) function solver_set_device_fields_c(solver, first, count, d_e, d_h) &
      bind(C, name="dgm_solver_set_device_fields")
      import
      type(c_ptr), value :: solver
      integer(c_int64_t), value :: first, count
      type(c_ptr), value :: d_e, d_h ! double
    end function

    integer(c_int) function solver_get_device_fields_c(solver, first, count, d_e, d_h) &
      bind(C, name="dgm_solver_get_device_fields")
      import
      type(c_ptr), value :: solver
      integer(c_int64_t), value :: first, count
      type(c_ptr), value :: d_e, d_h ! double
    end function

    integer(c_int) function solver_get_device_field_rates_c(solver, first, count, d_e, d_h) &
      bind(C, name="dgm_solver_get_device_field_rates")
      import
      type(c_ptr), value :: solver
      integer(c_int64_t), value :: first, count
      type(c_ptr), value :: d_e, d_h ! double
    end function

    integer(c_int) function solver_set_device_unknowns_c(solver, field, first, count, d_values) &
      bind(C, name="dgm_solver_set_device_unknowns")
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: field
      integer(c_int64_t), value :: first, count
      type(c_ptr), value :: d_values ! double
    end function

    integer(c_int) function solver_get_device_unknowns_c(solver, field, first, count, d_values) &
      bind(C, name="dgm_solver_get_device_unknowns")
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: field
      integer(c_int64_t), value :: first, count
      type(c_ptr), value :: d_values ! double
    end function

    integer(c_int) function solver_get_device_rates_c(solver, field, first, count, d_values) &
      bind(C, name="dgm_solver_get_device_rates")
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: field
      integer(c_int64_t), value :: first, count
      type(c_ptr), value :: d_values ! double
    end function
  end interface

contains

  subroutine dgm_solver_set_device_fields(solver, d_e, d_h, first, count, status)
    type(dgm_solver), intent(in) :: solver
    type(c_ptr), intent(in), optional :: d_e, d_h
    integer, intent(in), optional :: first, count
    integer, intent(out), optional :: status
    call move_fields(solver_set_device_fields_c, solver, d_e, d_h, first, count, status)
  end subroutine

  subroutine dgm_solver_get_device_fields(solver, d_e, d_h, first, count, status)
    type(dgm_solver), intent(in) :: solver
    type(c_ptr), intent(in), optional :: d_e, d_h
    integer, intent(in), optional :: first, count
    integer, intent(out), optional :: status
    call move_fields(solver_get_device_fields_c, solver, d_e, d_h, first, count, status)
  end subroutine

  subroutine dgm_solver_get_device_field_rates(solver, d_e, d_h, first, count, status)
    type(dgm_solver), intent(in) :: solver
    type(c_ptr), intent(in), optional :: d_e, d_h
    integer, intent(in), optional :: first, count
    integer, intent(out), optional :: status
    call move_fields(solver_get_device_field_rates_c, solver, d_e, d_h, first, count, status)
  end subroutine

  !> By default, from the first element to the last.
  subroutine move_fields(move, solver, d_e, d_h, first, count, status)
    procedure(solver_get_device_fields_c) :: move
    type(dgm_solver), intent(in) :: solver
    type(c_ptr), intent(in), optional :: d_e, d_h
    integer, intent(in), optional :: first, count
    integer, intent(out), optional :: status
    type(dgm_plan) :: plan
    integer(c_int64_t) :: skipped, moved
    integer(c_int) :: code
    integer :: planned
    call dgm_solver_get_plan(solver, plan, planned)
    code = int(planned, c_int)
    skipped = 0
    if (code == DGM_OK .and. present(first)) then
      call check_index(solver, 'first', first, int(plan%elements), code)
      skipped = first - 1_c_int64_t
    end if
    if (code == DGM_OK) then
      moved = plan%elements - skipped
      if (present(count)) moved = count
      code = move(solver%ptr, skipped, moved, address_or_null(d_e), address_or_null(d_h))
    end if
    call report(solver, code, status)
  end subroutine

  subroutine dgm_solver_set_device_unknowns(solver, field, count, d_values, first, status)
    type(dgm_solver), intent(in) :: solver
    integer, intent(in) :: field, count
    type(c_ptr), intent(in) :: d_values
    integer, intent(in), optional :: first
    integer, intent(out), optional :: status
    call report(solver, solver_set_device_unknowns_c(solver%ptr, int(field, c_int), &
      first_unknown(first), int(count, c_int64_t), d_values), status)
  end subroutine

  subroutine dgm_solver_get_device_unknowns(solver, field, count, d_values, first, status)
    type(dgm_solver), intent(in) :: solver
    integer, intent(in) :: field, count
    type(c_ptr), intent(in) :: d_values
    integer, intent(in), optional :: first
    integer, intent(out), optional :: status
    call report(solver, solver_get_device_unknowns_c(solver%ptr, int(field, c_int), &
      first_unknown(first), int(count, c_int64_t), d_values), status)
  end subroutine

  subroutine dgm_solver_get_device_rates(solver, field, count, d_values, first, status)
    type(dgm_solver), intent(in) :: solver
    integer, intent(in) :: field, count
    type(c_ptr), intent(in) :: d_values
    integer, intent(in), optional :: first
    integer, intent(out), optional :: status
    call report(solver, solver_get_device_rates_c(solver%ptr, int(field, c_int), &
      first_unknown(first), int(count, c_int64_t), d_values), status)
  end subroutine
end module
