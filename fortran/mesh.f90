!> The calls of dgmaxwell/mesh.h.
module dgmaxwell_mesh
  use, intrinsic :: iso_c_binding
  use dgmaxwell_binding
  use dgmaxwell_context
  use dgmaxwell_status
  use dgmaxwell_text
  implicit none
  private
  public :: dgm_mesh_create, dgm_mesh_create_mixed, dgm_mesh_create_box, dgm_mesh_read, &
    dgm_mesh_write, dgm_mesh_destroy, dgm_mesh_set_unit, dgm_mesh_set_case, dgm_mesh_get_case, &
    dgm_mesh_get_info, dgm_mesh_get_group

  integer, parameter, public :: DGM_TET = 0, DGM_PRISM = 1, DGM_HEX = 2, DGM_PYRAMID = 3
  integer, parameter, public :: DGM_SURFACE = 2, DGM_REGION = 3

  type, extends(handle), public :: dgm_mesh
  end type

  type, bind(C), public :: dgm_mesh_info
    integer(c_int64_t) :: nodes, elements(DGM_TET:DGM_PYRAMID), exterior_faces
    integer(c_int) :: geometry_order, regions, surfaces
    real(c_double) :: unit, volume, min(3), max(3)
  end type

  type, public :: dgm_group_info
    integer :: tag
    character(:), allocatable :: name
    integer(c_int64_t) :: members, interior
  end type

  type, bind(C) :: group_info_c
    integer(c_int) :: tag
    type(c_ptr) :: name ! char
    integer(c_int64_t) :: members, interior
  end type

  interface
    integer(c_int) function mesh_create_c(context, node_count, xyz, tet_count, tets, tet_tags, &
      triangle_count, triangles, triangle_tags, first_index, mesh) bind(C, name="dgm_mesh_create")
      import
      type(c_ptr), value :: context
      integer(c_int64_t), value :: node_count, tet_count, triangle_count
      real(c_double), intent(in) :: xyz(*)
      integer(c_int32_t), intent(in) :: tets(*)
      type(c_ptr), value :: tet_tags, triangles, triangle_tags ! int32_t
      integer(c_int), value :: first_index
      type(c_ptr), intent(out) :: mesh
    end function

    integer(c_int) function mesh_create_mixed_c(context, node_count, xyz, element_count, sizes, &
      elements, element_tags, face_count, faces, face_tags, first_index, mesh) &
      bind(C, name="dgm_mesh_create_mixed")
      import
      type(c_ptr), value :: context
      integer(c_int64_t), value :: node_count, element_count, face_count
      real(c_double), intent(in) :: xyz(*)
      integer(c_int32_t), intent(in) :: sizes(*), elements(*)
      type(c_ptr), value :: element_tags, faces, face_tags ! int32_t
      integer(c_int), value :: first_index
      type(c_ptr), intent(out) :: mesh
    end function

    integer(c_int) function mesh_create_box_c(context, min, max, cells, shape, mesh) &
      bind(C, name="dgm_mesh_create_box")
      import
      type(c_ptr), value :: context
      real(c_double), intent(in) :: min(3), max(3)
      integer(c_int), intent(in) :: cells(3)
      integer(c_int), value :: shape
      type(c_ptr), intent(out) :: mesh
    end function

    integer(c_int) function mesh_read_c(context, path, mesh) bind(C, name="dgm_mesh_read")
      import
      type(c_ptr), value :: context
      character(kind=c_char), intent(in) :: path(*)
      type(c_ptr), intent(out) :: mesh
    end function

    integer(c_int) function mesh_write_c(mesh, path) bind(C, name="dgm_mesh_write")
      import
      type(c_ptr), value :: mesh
      character(kind=c_char), intent(in) :: path(*)
    end function

    subroutine mesh_destroy_c(mesh) bind(C, name="dgm_mesh_destroy")
      import
      type(c_ptr), value :: mesh
    end subroutine

    integer(c_int) function mesh_set_unit_c(mesh, metres) bind(C, name="dgm_mesh_set_unit")
      import
      type(c_ptr), value :: mesh
      real(c_double), value :: metres
    end function

    integer(c_int) function mesh_set_case_c(mesh, text) bind(C, name="dgm_mesh_set_case")
      import
      type(c_ptr), value :: mesh
      type(c_ptr), value :: text ! char
    end function

    pure type(c_ptr) function mesh_get_case_c(mesh) bind(C, name="dgm_mesh_get_case") ! char
      import
      type(c_ptr), value :: mesh
    end function

    integer(c_int) function mesh_get_info_c(mesh, info) bind(C, name="dgm_mesh_get_info")
      import
      type(c_ptr), value :: mesh
      type(dgm_mesh_info), intent(out) :: info
    end function

    integer(c_int) function mesh_get_group_c(mesh, kind, index, group) &
      bind(C, name="dgm_mesh_get_group")
      import
      type(c_ptr), value :: mesh
      integer(c_int), value :: kind, index
      type(group_info_c), intent(out) :: group
    end function
  end interface

contains

  !> xyz(3, nodes), tets(4, n) with tet_tags(n), and triangles(3, m) with triangle_tags(m).
  subroutine dgm_mesh_create(context, xyz, tets, mesh, tet_tags, triangles, triangle_tags, status)
    type(dgm_context), intent(in) :: context
    real(c_double), intent(in) :: xyz(:, :)
    integer(c_int32_t), intent(in) :: tets(:, :)
    type(dgm_mesh), intent(out) :: mesh
    integer(c_int32_t), intent(in), optional :: tet_tags(:), triangles(:, :), triangle_tags(:)
    integer, intent(out), optional :: status
    integer(c_int) :: code
    integer :: faces
    code = DGM_OK
    faces = 0
    call check_shape(context, 'xyz', shape(xyz), [3, ANY_EXTENT], code)
    call check_shape(context, 'tets', shape(tets), [4, ANY_EXTENT], code)
    if (present(tet_tags)) &
      call check_shape(context, 'tet_tags', shape(tet_tags), [size(tets, 2)], code)
    if (present(triangles) .neqv. present(triangle_tags)) then
      call refuse(context, 'give both `triangles` and `triangle_tags`, or neither', code)
    else if (present(triangles)) then
      faces = size(triangles, 2)
      call check_shape(context, 'triangles', shape(triangles), [3, ANY_EXTENT], code)
      call check_shape(context, 'triangle_tags', shape(triangle_tags), [faces], code)
    end if
    mesh%context = context%ptr
    if (code == DGM_OK) call create(tet_tags, triangles, triangle_tags)
    call report(context, code, status)
  contains
    subroutine create(tet_tags, triangles, triangle_tags)
      integer(c_int32_t), intent(in), optional, target :: tet_tags(*), triangles(*), &
        triangle_tags(*)
      code = mesh_create_c(context%ptr, size(xyz, 2, c_int64_t), xyz, size(tets, 2, c_int64_t), &
        tets, integers_or_null(tet_tags), int(faces, c_int64_t), integers_or_null(triangles), &
        integers_or_null(triangle_tags), 1_c_int, mesh%ptr)
    end subroutine
  end subroutine

  !> xyz(3, nodes), sizes(n) with element_tags(n), elements(sum(sizes)), and faces(4, m) with
  !> face_tags(m).
  subroutine dgm_mesh_create_mixed(context, xyz, sizes, elements, mesh, element_tags, faces, &
    face_tags, status)
    type(dgm_context), intent(in) :: context
    real(c_double), intent(in) :: xyz(:, :)
    integer(c_int32_t), intent(in) :: sizes(:), elements(:)
    type(dgm_mesh), intent(out) :: mesh
    integer(c_int32_t), intent(in), optional :: element_tags(:), faces(:, :), face_tags(:)
    integer, intent(out), optional :: status
    integer(c_int) :: code
    integer :: face_count
    code = DGM_OK
    face_count = 0
    call check_shape(context, 'xyz', shape(xyz), [3, ANY_EXTENT], code)
    if (code == DGM_OK .and. size(elements, 1, c_int64_t) /= sum(abs(int(sizes, c_int64_t)))) &
      call refuse(context, '`elements` must have as many values as `sizes` adds up to', code)
    if (present(element_tags)) &
      call check_shape(context, 'element_tags', shape(element_tags), shape(sizes), code)
    if (present(faces) .neqv. present(face_tags)) then
      call refuse(context, 'give both `faces` and `face_tags`, or neither', code)
    else if (present(faces)) then
      face_count = size(faces, 2)
      call check_shape(context, 'faces', shape(faces), [4, ANY_EXTENT], code)
      call check_shape(context, 'face_tags', shape(face_tags), [face_count], code)
    end if
    mesh%context = context%ptr
    if (code == DGM_OK) call create(element_tags, faces, face_tags)
    call report(context, code, status)
  contains
    subroutine create(element_tags, faces, face_tags)
      integer(c_int32_t), intent(in), optional, target :: element_tags(*), faces(*), face_tags(*)
      code = mesh_create_mixed_c(context%ptr, size(xyz, 2, c_int64_t), xyz, &
        size(sizes, 1, c_int64_t), sizes, elements, integers_or_null(element_tags), &
        int(face_count, c_int64_t), integers_or_null(faces), integers_or_null(face_tags), 1_c_int, &
        mesh%ptr)
    end subroutine
  end subroutine

  subroutine dgm_mesh_create_box(context, min, max, cells, shape, mesh, status)
    type(dgm_context), intent(in) :: context
    real(c_double), intent(in) :: min(:), max(:)
    integer, intent(in) :: cells(:), shape
    type(dgm_mesh), intent(out) :: mesh
    integer, intent(out), optional :: status
    integer(c_int) :: code
    code = DGM_OK
    call check_shape(context, 'min', [size(min)], [3], code)
    call check_shape(context, 'max', [size(max)], [3], code)
    call check_shape(context, 'cells', [size(cells)], [3], code)
    mesh%context = context%ptr
    if (code == DGM_OK) code = &
      mesh_create_box_c(context%ptr, min, max, int(cells, c_int), int(shape, c_int), mesh%ptr)
    call report(context, code, status)
  end subroutine

  subroutine dgm_mesh_read(context, path, mesh, status)
    type(dgm_context), intent(in) :: context
    character(*), intent(in) :: path
    type(dgm_mesh), intent(out) :: mesh
    integer, intent(out), optional :: status
    mesh%context = context%ptr
    call report(context, mesh_read_c(context%ptr, c_text(path), mesh%ptr), status)
  end subroutine

  subroutine dgm_mesh_write(mesh, path, status)
    type(dgm_mesh), intent(in) :: mesh
    character(*), intent(in) :: path
    integer, intent(out), optional :: status
    call report(mesh, mesh_write_c(mesh%ptr, c_text(path)), status)
  end subroutine

  subroutine dgm_mesh_destroy(mesh)
    type(dgm_mesh), intent(inout) :: mesh
    call mesh_destroy_c(mesh%ptr)
    call forget(mesh)
  end subroutine

  subroutine dgm_mesh_set_unit(mesh, metres, status)
    type(dgm_mesh), intent(in) :: mesh
    real(c_double), intent(in) :: metres
    integer, intent(out), optional :: status
    call report(mesh, mesh_set_unit_c(mesh%ptr, metres), status)
  end subroutine

  subroutine dgm_mesh_set_case(mesh, text, status)
    type(dgm_mesh), intent(in) :: mesh
    character(*), intent(in), optional :: text
    integer, intent(out), optional :: status
    character(kind=c_char), allocatable, target :: copy(:)
    call report(mesh, mesh_set_case_c(mesh%ptr, c_text_or_null(text, copy)), status)
  end subroutine

  !> Empty if the mesh embeds no case.
  function dgm_mesh_get_case(mesh) result(text)
    type(dgm_mesh), intent(in) :: mesh
    character(length_of(mesh_get_case_c(mesh%ptr))) :: text
    text = text_of(mesh_get_case_c(mesh%ptr))
  end function

  subroutine dgm_mesh_get_info(mesh, info, status)
    type(dgm_mesh), intent(in) :: mesh
    type(dgm_mesh_info), intent(out) :: info
    integer, intent(out), optional :: status
    call report(mesh, mesh_get_info_c(mesh%ptr, info), status)
  end subroutine

  subroutine dgm_mesh_get_group(mesh, kind, index, group, status)
    type(dgm_mesh), intent(in) :: mesh
    integer, intent(in) :: kind, index
    type(dgm_group_info), intent(out) :: group
    integer, intent(out), optional :: status
    type(group_info_c) :: found
    integer(c_int) :: code
    code = mesh_get_group_c(mesh%ptr, int(kind, c_int), int(index - 1, c_int), found)
    if (code == DGM_OK) then
      group = dgm_group_info(found%tag, null(), found%members, found%interior)
      group%name = text_of(found%name)
    end if
    call report(mesh, code, status)
  end subroutine
end module
