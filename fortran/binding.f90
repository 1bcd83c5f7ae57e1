!> What every wrapper needs: handles, failures, shapes, optional arrays and callbacks.
!> docs/fortran.md shows how to wrap a call.
module dgmaxwell_binding
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: error_unit
  use dgmaxwell_status
  use dgmaxwell_text
  implicit none
  private
  public :: report, refuse, check_shape, check_index, c_flag, doubles_or_null, integers_or_null
  public :: address_or_null, attach, forget, context_message_c, context_set_message_c

  integer, parameter, public :: ANY_EXTENT = -1

  !> Extend this to hold a Fortran procedure, and give C its address as the callback's `user`.
  type, abstract, public :: attachment
    class(attachment), pointer :: next => null()
  end type

  type, abstract, public :: handle
    type(c_ptr) :: ptr = c_null_ptr      !< The C object.
    type(c_ptr) :: context = c_null_ptr  !< The C context, which has its messages.
    class(attachment), pointer :: attachments => null()
  end type

  interface
    pure type(c_ptr) function context_message_c(context) bind(C, name="dgm_context_message") ! char
      import
      type(c_ptr), value :: context
    end function

    integer(c_int) function context_set_message_c(context, text) &
      bind(C, name="dgm_context_set_message")
      import
      type(c_ptr), value :: context
      character(kind=c_char), intent(in) :: text(*)
    end function
  end interface

contains

  !> Ends every call that can fail. With no `status`, a failure stops the program, as in `allocate`.
  subroutine report(object, code, status)
    class(handle), intent(in) :: object
    integer(c_int), intent(in) :: code
    integer, intent(out), optional :: status
    if (present(status)) status = code
    if (present(status) .or. code == DGM_OK) return
    if (c_associated(object%ptr)) then
      write (error_unit, '(2a)') 'dgmaxwell: ', text_of(context_message_c(object%context))
    else
      write (error_unit, '(2a)') 'dgmaxwell: ', dgm_status_text(int(code))
    end if
    flush (error_unit)
    error stop 1
  end subroutine

  !> Fails a call for an argument that C cannot judge. An earlier failure in `code` stands.
  subroutine refuse(object, message, code)
    class(handle), intent(in) :: object
    character(*), intent(in) :: message
    integer(c_int), intent(inout) :: code
    if (code /= DGM_OK) return
    if (.not. c_associated(object%ptr)) code = DGM_ERR_STATE
    if (code == DGM_OK) code = context_set_message_c(object%context, c_text(message))
    if (code == DGM_OK) code = DGM_ERR_INPUT
  end subroutine

  !> Refuses the array `name` unless it has the shape `needed`, where an extent may be ANY_EXTENT.
  subroutine check_shape(object, name, given, needed, code)
    class(handle), intent(in) :: object
    character(*), intent(in) :: name
    integer, intent(in) :: given(:), needed(:)
    integer(c_int), intent(inout) :: code
    if (all(given == needed .or. needed == ANY_EXTENT)) return
    call refuse(object, '`' // name // '` has the shape (' // trim(extents_text(given)) // &
      '); it must be (' // trim(extents_text(needed)) // ')', code)
  end subroutine

  !> Refuses an index outside 1 to `last`.
  subroutine check_index(object, name, index, last, code)
    class(handle), intent(in) :: object
    character(*), intent(in) :: name
    integer, intent(in) :: index, last
    integer(c_int), intent(inout) :: code
    character(80) :: numbers
    if (index >= 1 .and. index <= last) return
    write (numbers, '(i0, a, i0)') index, '; it must be from 1 to ', last
    call refuse(object, '`' // name // '` is ' // numbers, code)
  end subroutine

  function extents_text(extents) result(text)
    integer, intent(in) :: extents(:)
    character(24*size(extents)) :: text
    character(22) :: extent
    integer :: i
    text = ''
    do i = 1, size(extents)
      write (extent, '(i0)') extents(i)
      if (extents(i) == ANY_EXTENT) extent = ':'
      text = trim(text) // ', ' // extent
    end do
    text = text(3:)
  end function

  !> An optional logical for C; false if absent.
  integer(c_int) function c_flag(flag)
    logical, intent(in), optional :: flag
    c_flag = 0
    if (present(flag)) c_flag = merge(1_c_int, 0_c_int, flag)
  end function

  !> An optional array for C. The actual argument must itself be an assumed-size target, so that no
  !> copy is made here which would die before C reads it.
  type(c_ptr) function doubles_or_null(array)
    real(c_double), optional, target :: array(*)
    doubles_or_null = c_null_ptr
    if (present(array)) doubles_or_null = c_loc(array)
  end function

  type(c_ptr) function integers_or_null(array)
    integer(c_int32_t), optional, target :: array(*)
    integers_or_null = c_null_ptr
    if (present(array)) integers_or_null = c_loc(array)
  end function

  type(c_ptr) function address_or_null(address)
    type(c_ptr), intent(in), optional :: address
    address_or_null = c_null_ptr
    if (present(address)) address_or_null = address
  end function

  !> Takes over a newly allocated `item` that was offered to C with the outcome `code`. If C took
  !> it, it lives as long as `object` and replaces any earlier one of its type.
  subroutine attach(object, item, code)
    class(handle), intent(inout) :: object
    class(attachment), pointer, intent(in) :: item
    integer(c_int), intent(in) :: code
    class(attachment), pointer :: before, unused
    unused => item
    if (code == DGM_OK) then
      item%next => object%attachments
      object%attachments => item
      before => item
      do
        unused => before%next
        if (.not. associated(unused)) return
        if (same_type_as(unused, item)) exit
        before => unused
      end do
      before%next => unused%next
    end if
    deallocate (unused)
  end subroutine

  !> Makes a handle null again, once its C object has been destroyed.
  subroutine forget(object)
    class(handle), intent(inout) :: object
    class(attachment), pointer :: item
    object%ptr = c_null_ptr
    object%context = c_null_ptr
    do while (associated(object%attachments))
      item => object%attachments
      object%attachments => item%next
      deallocate (item)
    end do
  end subroutine
end module
