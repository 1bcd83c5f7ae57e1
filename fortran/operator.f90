!> The calls of dgmaxwell/operator.h that describe an operator as a whole. Its index base is 1.
module dgmaxwell_operator
  use, intrinsic :: iso_c_binding
  use dgmaxwell_binding
  use dgmaxwell_context
  use dgmaxwell_solver
  use dgmaxwell_status
  use dgmaxwell_waveform
  implicit none
  private
  public :: dgm_operator_create, dgm_operator_destroy, dgm_operator_add_elements, &
    dgm_operator_add_source, dgm_operator_record, dgm_operator_get_info, &
    dgm_solver_create_from_operator

  integer, parameter, public :: DGM_MAX_FIELDS = 16

  type, extends(handle), public :: dgm_operator
    integer :: chunk_elements = ANY_EXTENT !< Of the open chunk, to check the shapes of its arrays.
  end type

  type, bind(C), public :: dgm_operator_info
    integer(c_int64_t) :: elements, unknowns, recorded, distinct_blocks, nonzeros
  end type

  !> unknowns(:) or unknowns(:, :).
  interface dgm_operator_record
    module procedure record_list, record_table
  end interface

  interface
    integer(c_int) function operator_create_c(context, fields, index_base, options, op) &
      bind(C, name="dgm_operator_create")
      import
      type(c_ptr), value :: context
      integer(c_int), value :: fields, index_base
      type(dgm_options), intent(in) :: options
      type(c_ptr), intent(out) :: op
    end function

    subroutine operator_destroy_c(op) bind(C, name="dgm_operator_destroy")
      import
      type(c_ptr), value :: op
    end subroutine

    integer(c_int) function operator_add_elements_c(op, count, fields, sizes) &
      bind(C, name="dgm_operator_add_elements")
      import
      type(c_ptr), value :: op
      integer(c_int64_t), value :: count
      integer(c_int), value :: fields
      integer(c_int), intent(in) :: sizes(*)
    end function

    integer(c_int) function operator_add_source_c(op, waveform, field, count, elements, rows, &
      vectors) &
      bind(C, name="dgm_operator_add_source")
      import
      type(c_ptr), value :: op
      type(waveform_c), intent(in) :: waveform
      integer(c_int), value :: field, rows
      integer(c_int64_t), value :: count
      integer(c_int32_t), intent(in) :: elements(*)
      real(c_double), intent(in) :: vectors(*)
    end function

    integer(c_int) function operator_record_c(op, field, count, unknowns) &
      bind(C, name="dgm_operator_record")
      import
      type(c_ptr), value :: op
      integer(c_int), value :: field
      integer(c_int64_t), value :: count
      integer(c_int32_t), intent(in) :: unknowns(*)
    end function

    integer(c_int) function operator_get_info_c(op, info) &
      bind(C, name="dgm_operator_get_info")
      import
      type(c_ptr), value :: op
      type(dgm_operator_info), intent(out) :: info
    end function

    integer(c_int) function solver_create_from_operator_c(op, options, solver) &
      bind(C, name="dgm_solver_create_from_operator")
      import
      type(c_ptr), value :: op
      type(dgm_options), intent(in) :: options
      type(c_ptr), intent(out) :: solver
    end function
  end interface

contains

  subroutine dgm_operator_create(context, fields, op, options, status)
    type(dgm_context), intent(in) :: context
    integer, intent(in) :: fields
    type(dgm_operator), intent(out) :: op
    type(dgm_options), intent(in), optional :: options
    integer, intent(out), optional :: status
    type(dgm_options) :: chosen
    if (present(options)) chosen = options
    op%context = context%ptr
    call report(context, &
      operator_create_c(context%ptr, int(fields, c_int), 1_c_int, chosen, op%ptr), status)
  end subroutine

  subroutine dgm_operator_destroy(op)
    type(dgm_operator), intent(inout) :: op
    call operator_destroy_c(op%ptr)
    call forget(op)
  end subroutine

  subroutine dgm_operator_add_elements(op, count, sizes, status)
    type(dgm_operator), intent(in) :: op
    integer, intent(in) :: count, sizes(:)
    integer, intent(out), optional :: status
    call report(op, operator_add_elements_c(op%ptr, int(count, c_int64_t), &
      size(sizes, kind=c_int), int(sizes, c_int)), status)
  end subroutine

  !> vectors(:, i) is the source in elements(i).
  subroutine dgm_operator_add_source(op, waveform, field, elements, vectors, status)
    type(dgm_operator), intent(in) :: op
    type(dgm_waveform), intent(in), target :: waveform
    integer, intent(in) :: field
    integer(c_int32_t), intent(in) :: elements(:)
    real(c_double), intent(in) :: vectors(:, :)
    integer, intent(out), optional :: status
    type(waveform_c) :: converted
    integer(c_int) :: code
    code = DGM_OK
    call check_shape(op, 'vectors', shape(vectors), [ANY_EXTENT, size(elements)], code)
    call convert_waveform(op, waveform, converted, code)
    if (code == DGM_OK) code = operator_add_source_c(op%ptr, converted, int(field, c_int), &
      size(elements, kind=c_int64_t), elements, size(vectors, 1, c_int), vectors)
    call report(op, code, status)
  end subroutine

  subroutine record_list(op, field, unknowns, status)
    type(dgm_operator), intent(in) :: op
    integer, intent(in) :: field
    integer(c_int32_t), intent(in) :: unknowns(:)
    integer, intent(out), optional :: status
    call report(op, operator_record_c(op%ptr, int(field, c_int), size(unknowns, kind=c_int64_t), &
      unknowns), status)
  end subroutine

  subroutine record_table(op, field, unknowns, status)
    type(dgm_operator), intent(in) :: op
    integer, intent(in) :: field
    integer(c_int32_t), intent(in) :: unknowns(:, :)
    integer, intent(out), optional :: status
    call report(op, operator_record_c(op%ptr, int(field, c_int), size(unknowns, kind=c_int64_t), &
      unknowns), status)
  end subroutine

  subroutine dgm_operator_get_info(op, info, status)
    type(dgm_operator), intent(in) :: op
    type(dgm_operator_info), intent(out) :: info
    integer, intent(out), optional :: status
    call report(op, operator_get_info_c(op%ptr, info), status)
  end subroutine

  subroutine dgm_solver_create_from_operator(op, solver, options, status)
    type(dgm_operator), intent(in) :: op
    type(dgm_solver), intent(out) :: solver
    type(dgm_options), intent(in), optional :: options
    integer, intent(out), optional :: status
    type(dgm_options) :: chosen
    if (present(options)) chosen = options
    solver%context = op%context
    call report(op, solver_create_from_operator_c(op%ptr, chosen, solver%ptr), status)
  end subroutine
end module
