!> The calls of dgmaxwell/solver.h that move values at the nodes. Their arrays have the shape
!> (3, nodes_per_element, elements) and hold the whole mesh or, given `first`, the elements from it.
module dgmaxwell_fields
  use, intrinsic :: iso_c_binding
  use dgmaxwell_binding
  use dgmaxwell_solver
  use dgmaxwell_status
  implicit none
  private
  public :: dgm_solver_get_nodes, dgm_solver_set_fields, dgm_solver_get_fields, &
    dgm_solver_get_field_rates

  !> The elements of a call, as C counts them.
  type :: element_range
    integer(c_int64_t) :: first = 0, count = 0
  end type

  interface
    integer(c_int) function solver_get_nodes_c(solver, first, count, xyz) &
      bind(C, name="dgm_solver_get_nodes")
      import
      type(c_ptr), value :: solver
      integer(c_int64_t), value :: first, count
      real(c_double), intent(out) :: xyz(*)
    end function

    integer(c_int) function solver_set_fields_c(solver, first, count, e, h) &
      bind(C, name="dgm_solver_set_fields")
      import
      type(c_ptr), value :: solver
      integer(c_int64_t), value :: first, count
      type(c_ptr), value :: e, h ! double
    end function

    integer(c_int) function solver_get_fields_c(solver, first, count, e, h) &
      bind(C, name="dgm_solver_get_fields")
      import
      type(c_ptr), value :: solver
      integer(c_int64_t), value :: first, count
      type(c_ptr), value :: e, h ! double
    end function

    integer(c_int) function solver_get_field_rates_c(solver, first, count, e, h) &
      bind(C, name="dgm_solver_get_field_rates")
      import
      type(c_ptr), value :: solver
      integer(c_int64_t), value :: first, count
      type(c_ptr), value :: e, h ! double
    end function
  end interface

contains

  subroutine dgm_solver_get_nodes(solver, xyz, first, status)
    type(dgm_solver), intent(in) :: solver
    real(c_double), intent(out) :: xyz(:, :, :)
    integer, intent(in), optional :: first
    integer, intent(out), optional :: status
    type(element_range) :: range
    integer(c_int) :: code
    call find_range(solver, first, range, code, xyz=xyz)
    if (code == DGM_OK) code = solver_get_nodes_c(solver%ptr, range%first, range%count, xyz)
    call report(solver, code, status)
  end subroutine

  !> A field that is left out becomes zero.
  subroutine dgm_solver_set_fields(solver, e, h, first, status)
    type(dgm_solver), intent(in) :: solver
    real(c_double), intent(in), optional :: e(:, :, :), h(:, :, :)
    integer, intent(in), optional :: first
    integer, intent(out), optional :: status
    type(element_range) :: range
    integer(c_int) :: code
    call find_range(solver, first, range, code, e=e, h=h)
    if (code == DGM_OK) call set(e, h)
    call report(solver, code, status)
  contains
    subroutine set(e, h)
      real(c_double), intent(in), optional, target :: e(*), h(*)
      code = solver_set_fields_c(solver%ptr, range%first, range%count, doubles_or_null(e), &
        doubles_or_null(h))
    end subroutine
  end subroutine

  subroutine dgm_solver_get_fields(solver, e, h, first, status)
    type(dgm_solver), intent(in) :: solver
    real(c_double), intent(out), optional :: e(:, :, :), h(:, :, :)
    integer, intent(in), optional :: first
    integer, intent(out), optional :: status
    call get_with(solver_get_fields_c, solver, e, h, first, status)
  end subroutine

  subroutine dgm_solver_get_field_rates(solver, e, h, first, status)
    type(dgm_solver), intent(in) :: solver
    real(c_double), intent(out), optional :: e(:, :, :), h(:, :, :)
    integer, intent(in), optional :: first
    integer, intent(out), optional :: status
    call get_with(solver_get_field_rates_c, solver, e, h, first, status)
  end subroutine

  subroutine get_with(getter, solver, e, h, first, status)
    procedure(solver_get_fields_c) :: getter
    type(dgm_solver), intent(in) :: solver
    real(c_double), intent(out), optional :: e(:, :, :), h(:, :, :)
    integer, intent(in), optional :: first
    integer, intent(out), optional :: status
    type(element_range) :: range
    integer(c_int) :: code
    call find_range(solver, first, range, code, e=e, h=h)
    if (code == DGM_OK) call get(e, h)
    call report(solver, code, status)
  contains
    subroutine get(e, h)
      real(c_double), intent(inout), optional, target :: e(*), h(*)
      code = getter(solver%ptr, range%first, range%count, doubles_or_null(e), doubles_or_null(h))
    end subroutine
  end subroutine

  !> Checks the shapes of the arrays that are present, which must hold the same elements.
  subroutine find_range(solver, first, range, code, xyz, e, h)
    type(dgm_solver), intent(in) :: solver
    integer, intent(in), optional :: first
    type(element_range), intent(out) :: range
    integer(c_int), intent(out) :: code
    real(c_double), intent(in), optional :: xyz(:, :, :), e(:, :, :), h(:, :, :)
    type(dgm_plan) :: plan
    integer :: status, needed(3)
    call dgm_solver_get_plan(solver, plan, status)
    code = int(status, c_int)
    if (code /= DGM_OK) return
    if (plan%nodes_per_element == 0) return ! Made from an operator, which C refuses by name.
    range%count = plan%elements
    if (present(first)) then
      call check_index(solver, 'first', first, int(plan%elements), code)
      range = element_range(first - 1_c_int64_t, plan%elements - first + 1)
      if (present(xyz)) range%count = size(xyz, 3)
      if (present(h)) range%count = size(h, 3)
      if (present(e)) range%count = size(e, 3)
    end if
    needed = [3, plan%nodes_per_element, int(range%count)]
    if (present(xyz)) call check_shape(solver, 'xyz', shape(xyz), needed, code)
    if (present(e)) call check_shape(solver, 'e', shape(e), needed, code)
    if (present(h)) call check_shape(solver, 'h', shape(h), needed, code)
  end subroutine
end module
