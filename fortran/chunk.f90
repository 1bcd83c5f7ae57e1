!> The calls of dgmaxwell/operator.h that give a chunk's blocks. `values` has the shape
!> (rows, columns, elements), or with `transposed` (columns, rows, elements), where the last extent
!> may also be 1. `factor` and `scales` default to 1, and offsets to 0.
module dgmaxwell_chunk
  use, intrinsic :: iso_c_binding
  use dgmaxwell_binding
  use dgmaxwell_operator
  use dgmaxwell_status
  implicit none
  private
  public :: dgm_operator_begin_chunk, dgm_operator_add_block, dgm_operator_add_gathered, &
    dgm_operator_set_mass, dgm_operator_set_inverse_mass, dgm_operator_end_chunk

  integer, parameter, public :: DGM_ROW_MAJOR = 0, DGM_COLUMN_MAJOR = 1
  integer, parameter, public :: DGM_LIST_PER_BLOCK = 0, DGM_LIST_PER_ROW = 1
  integer, parameter :: OWN = 1, GATHERED = 2, MASS = 3, INVERSE_MASS = 4

  type, bind(C), public :: dgm_block
    integer(c_int) :: row_field, column_field, row_offset, column_offset, rows, columns, order
    integer(c_int64_t) :: count
  end type

  !> A call's arguments as C takes them.
  type :: term
    type(dgm_block) :: block
    real(c_double) :: factor
    integer(c_int) :: code
  end type

  !> unknowns(columns, elements) serves all rows, and `unknowns` shaped like `values` each row.
  interface dgm_operator_add_gathered
    module procedure gather_per_block, gather_per_row
  end interface

  interface
    integer(c_int) function operator_begin_chunk_c(op, first, count) &
      bind(C, name="dgm_operator_begin_chunk")
      import
      type(c_ptr), value :: op
      integer(c_int64_t), value :: first, count
    end function

    integer(c_int) function operator_add_block_c(op, block, factor, scales, values) &
      bind(C, name="dgm_operator_add_block")
      import
      type(c_ptr), value :: op
      type(dgm_block), intent(in) :: block
      real(c_double), value :: factor
      type(c_ptr), value :: scales ! double
      real(c_double), intent(in) :: values(*)
    end function

    integer(c_int) function operator_add_gathered_c(op, block, factor, scales, values, lists, &
      unknowns) &
      bind(C, name="dgm_operator_add_gathered")
      import
      type(c_ptr), value :: op
      type(dgm_block), intent(in) :: block
      real(c_double), value :: factor
      type(c_ptr), value :: scales ! double
      real(c_double), intent(in) :: values(*)
      integer(c_int), value :: lists
      integer(c_int32_t), intent(in) :: unknowns(*)
    end function

    integer(c_int) function operator_set_mass_c(op, block, factor, scales, values) &
      bind(C, name="dgm_operator_set_mass")
      import
      type(c_ptr), value :: op
      type(dgm_block), intent(in) :: block
      real(c_double), value :: factor
      type(c_ptr), value :: scales ! double
      real(c_double), intent(in) :: values(*)
    end function

    integer(c_int) function operator_set_inverse_mass_c(op, block, factor, scales, values) &
      bind(C, name="dgm_operator_set_inverse_mass")
      import
      type(c_ptr), value :: op
      type(dgm_block), intent(in) :: block
      real(c_double), value :: factor
      type(c_ptr), value :: scales ! double
      real(c_double), intent(in) :: values(*)
    end function

    integer(c_int) function operator_end_chunk_c(op) &
      bind(C, name="dgm_operator_end_chunk")
      import
      type(c_ptr), value :: op
    end function
  end interface

contains

  subroutine dgm_operator_begin_chunk(op, first, count, status)
    type(dgm_operator), intent(inout) :: op
    integer, intent(in) :: first, count
    integer, intent(out), optional :: status
    integer(c_int) :: code
    code = operator_begin_chunk_c(op%ptr, int(first, c_int64_t), int(count, c_int64_t))
    if (code == DGM_OK) op%chunk_elements = count
    call report(op, code, status)
  end subroutine

  subroutine dgm_operator_end_chunk(op, status)
    type(dgm_operator), intent(inout) :: op
    integer, intent(out), optional :: status
    op%chunk_elements = ANY_EXTENT
    call report(op, operator_end_chunk_c(op%ptr), status)
  end subroutine

  subroutine dgm_operator_add_block(op, row_field, column_field, values, factor, scales, &
    row_offset, column_offset, transposed, status)
    type(dgm_operator), intent(in) :: op
    integer, intent(in) :: row_field, column_field
    integer, intent(in), optional :: row_offset, column_offset
    real(c_double), intent(in) :: values(:, :, :)
    real(c_double), intent(in), optional :: factor, scales(:)
    logical, intent(in), optional :: transposed
    integer, intent(out), optional :: status
    type(term) :: t
    call describe(op, row_field, column_field, shape(values), factor, scales, transposed, t, &
      row_offset, column_offset)
    call give(op, OWN, t, values, scales)
    call report(op, t%code, status)
  end subroutine

  subroutine gather_per_block(op, row_field, column_field, values, unknowns, factor, scales, &
    row_offset, transposed, status)
    type(dgm_operator), intent(in) :: op
    integer, intent(in) :: row_field, column_field
    integer, intent(in), optional :: row_offset
    integer(c_int32_t), intent(in) :: unknowns(:, :)
    real(c_double), intent(in) :: values(:, :, :)
    real(c_double), intent(in), optional :: factor, scales(:)
    logical, intent(in), optional :: transposed
    integer, intent(out), optional :: status
    type(term) :: t
    call describe(op, row_field, column_field, shape(values), factor, scales, transposed, t, &
      row_offset)
    call check_shape(op, 'unknowns', shape(unknowns), [int(t%block%columns), op%chunk_elements], &
      t%code)
    call give(op, GATHERED, t, values, scales, DGM_LIST_PER_BLOCK, unknowns)
    call report(op, t%code, status)
  end subroutine

  subroutine gather_per_row(op, row_field, column_field, values, unknowns, factor, scales, &
    row_offset, transposed, status)
    type(dgm_operator), intent(in) :: op
    integer, intent(in) :: row_field, column_field
    integer, intent(in), optional :: row_offset
    integer(c_int32_t), intent(in) :: unknowns(:, :, :)
    real(c_double), intent(in) :: values(:, :, :)
    real(c_double), intent(in), optional :: factor, scales(:)
    logical, intent(in), optional :: transposed
    integer, intent(out), optional :: status
    type(term) :: t
    call describe(op, row_field, column_field, shape(values), factor, scales, transposed, t, &
      row_offset)
    call check_shape(op, 'unknowns', shape(unknowns), &
      [size(values, 1), size(values, 2), op%chunk_elements], t%code)
    call give(op, GATHERED, t, values, scales, DGM_LIST_PER_ROW, unknowns)
    call report(op, t%code, status)
  end subroutine

  subroutine dgm_operator_set_mass(op, field, values, factor, scales, offset, &
    transposed, status)
    type(dgm_operator), intent(in) :: op
    integer, intent(in) :: field
    integer, intent(in), optional :: offset
    real(c_double), intent(in) :: values(:, :, :)
    real(c_double), intent(in), optional :: factor, scales(:)
    logical, intent(in), optional :: transposed
    integer, intent(out), optional :: status
    type(term) :: t
    call describe(op, field, field, shape(values), factor, scales, transposed, t, offset, offset)
    call give(op, MASS, t, values, scales)
    call report(op, t%code, status)
  end subroutine

  subroutine dgm_operator_set_inverse_mass(op, field, values, factor, scales, offset, &
    transposed, status)
    type(dgm_operator), intent(in) :: op
    integer, intent(in) :: field
    integer, intent(in), optional :: offset
    real(c_double), intent(in) :: values(:, :, :)
    real(c_double), intent(in), optional :: factor, scales(:)
    logical, intent(in), optional :: transposed
    integer, intent(out), optional :: status
    type(term) :: t
    call describe(op, field, field, shape(values), factor, scales, transposed, t, offset, offset)
    call give(op, INVERSE_MASS, t, values, scales)
    call report(op, t%code, status)
  end subroutine

  subroutine describe(op, row_field, column_field, extents, factor, scales, transposed, t, &
    row_offset, column_offset)
    type(dgm_operator), intent(in) :: op
    integer, intent(in) :: row_field, column_field, extents(3)
    real(c_double), intent(in), optional :: factor, scales(:)
    logical, intent(in), optional :: transposed
    type(term), intent(out) :: t
    integer, intent(in), optional :: row_offset, column_offset
    t%block = dgm_block(row_field, column_field, 0, 0, extents(1), extents(2), DGM_COLUMN_MAJOR, &
      extents(3))
    if (c_flag(transposed) /= 0) t%block = &
      dgm_block(row_field, column_field, 0, 0, extents(2), extents(1), DGM_ROW_MAJOR, extents(3))
    if (present(row_offset)) t%block%row_offset = row_offset
    if (present(column_offset)) t%block%column_offset = column_offset
    t%factor = 1
    if (present(factor)) t%factor = factor
    t%code = DGM_OK
    if (present(scales)) call check_shape(op, 'scales', shape(scales), [op%chunk_elements], t%code)
  end subroutine

  subroutine give(op, kind, t, values, scales, lists, unknowns)
    type(dgm_operator), intent(in) :: op
    integer, intent(in) :: kind
    type(term), intent(inout) :: t
    real(c_double), intent(in) :: values(*)
    real(c_double), intent(in), optional, target :: scales(*)
    integer, intent(in), optional :: lists
    integer(c_int32_t), intent(in), optional :: unknowns(*)
    type(c_ptr) :: each
    if (t%code /= DGM_OK) return
    each = doubles_or_null(scales)
    select case (kind)
    case (OWN)
      t%code = operator_add_block_c(op%ptr, t%block, t%factor, each, values)
    case (GATHERED)
      t%code = operator_add_gathered_c(op%ptr, t%block, t%factor, each, values, &
        int(lists, c_int), unknowns)
    case (MASS)
      t%code = operator_set_mass_c(op%ptr, t%block, t%factor, each, values)
    case (INVERSE_MASS)
      t%code = operator_set_inverse_mass_c(op%ptr, t%block, t%factor, each, values)
    end select
  end subroutine
end module
