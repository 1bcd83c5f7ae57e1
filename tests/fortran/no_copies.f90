!> Contiguous arrays reach C where they lie, even from a caller that has them with assumed shape.
!> The linker sends the module's C calls to the spies here.
module no_copies_spies
  use, intrinsic :: iso_c_binding
  implicit none
  type(c_ptr) :: seen(5)
contains
  integer(c_int) function mesh_create(context, nodes, xyz, elements, tets, tet_tags, faces, &
    triangles, triangle_tags) bind(C, name="__wrap_dgm_mesh_create")
    type(c_ptr), value :: context, xyz, tets, tet_tags, triangles, triangle_tags
    integer(c_int64_t), value :: nodes, elements, faces
    seen = [xyz, tets, tet_tags, triangles, triangle_tags]
    mesh_create = outcome(context, min(nodes, elements, faces))
  end function

  integer(c_int) function get_nodes(solver, first, count, xyz) &
    bind(C, name="__wrap_dgm_solver_get_nodes")
    type(c_ptr), value :: solver, xyz
    integer(c_int64_t), value :: first, count
    seen(1) = xyz
    get_nodes = outcome(solver, first + count)
  end function

  integer(c_int) function set_fields(solver, first, count, e, h) &
    bind(C, name="__wrap_dgm_solver_set_fields")
    type(c_ptr), value :: solver, e, h
    integer(c_int64_t), value :: first, count
    seen(:2) = [e, h]
    set_fields = outcome(solver, first + count)
  end function

  integer(c_int) function get_fields(solver, first, count, e, h) &
    bind(C, name="__wrap_dgm_solver_get_fields")
    type(c_ptr), value :: solver, e, h
    integer(c_int64_t), value :: first, count
    get_fields = set_fields(solver, first, count, e, h)
  end function

  integer(c_int) function outcome(object, count)
    type(c_ptr), intent(in) :: object
    integer(c_int64_t), intent(in) :: count
    outcome = merge(0, 1, c_associated(object) .and. count > 0)
  end function
end module

program no_copies
  use checks
  use dgmaxwell
  use no_copies_spies
  implicit none
  type(box) :: b
  real(dp) :: fields(3, 10, 6, 2) = 0
  integer :: tets(4, 2) = 0, triangles(3, 2) = 0

  call make_box(b)
  call start(b)
  call fields_are_not_copied(fields(:, :, :, 1), fields(:, :, :, 2))
  call mesh_is_not_copied(fields(:, :, 1, 1), tets, tets(:2, 2), triangles, triangles(:2, 2))
  call finish(b)

contains

  subroutine fields_are_not_copied(e, h)
    real(dp), intent(inout), target :: e(:, :, :), h(:, :, :)
    call dgm_solver_get_nodes(b%solver, e)
    call check_seen([c_loc(e(1, 1, 1))], 'the nodes')
    call dgm_solver_set_fields(b%solver, e(:, :, 2:3), h(:, :, 2:3), first=2)
    call check_seen([c_loc(e(1, 1, 2)), c_loc(h(1, 1, 2))], 'the fields to set')
    call dgm_solver_get_fields(b%solver, e, h)
    call check_seen([c_loc(e(1, 1, 1)), c_loc(h(1, 1, 1))], 'the fields to get')
  end subroutine

  subroutine mesh_is_not_copied(xyz, tets, tet_tags, triangles, triangle_tags)
    real(dp), intent(in), target :: xyz(:, :)
    integer, intent(in), target :: tets(:, :), tet_tags(:), triangles(:, :), triangle_tags(:)
    type(dgm_mesh) :: mesh
    call dgm_mesh_create(b%context, xyz, tets, mesh, tet_tags, triangles, triangle_tags)
    call check_seen([c_loc(xyz(1, 1)), c_loc(tets(1, 1)), c_loc(tet_tags(1)), &
      c_loc(triangles(1, 1)), c_loc(triangle_tags(1))], 'the arrays of a mesh')
  end subroutine

  subroutine check_seen(addresses, what)
    type(c_ptr), intent(in) :: addresses(:)
    character(*), intent(in) :: what
    integer :: i
    do i = 1, size(addresses)
      call check(c_associated(seen(i), addresses(i)), what // ' reach C where they lie')
    end do
  end subroutine
end program
