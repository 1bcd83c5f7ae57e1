!> A cube with a pyramid on top, from arrays.
program mixed_mesh
  use checks
  use dgmaxwell
  implicit none
  real(dp), parameter :: xyz(3, 9) = reshape([0, 0, 0, 2, 0, 0, 2, 2, 0, 0, 2, 0, 0, 0, 2, &
    2, 0, 2, 2, 2, 2, 0, 2, 2, 1, 1, 5], [3, 9]) / 2.0_dp
  integer, parameter :: elements(13) = [1, 2, 3, 4, 5, 6, 7, 8, 5, 6, 7, 8, 9]
  integer, parameter :: faces(4, 2) = reshape([1, 2, 3, 4, 5, 6, 9, 9], [4, 2])
  type(dgm_context) :: context
  type(dgm_mesh) :: mesh
  type(dgm_mesh_info) :: info
  integer :: status

  call dgm_context_create(context)
  call dgm_mesh_create_mixed(context, xyz, [8, 5], elements(:12), mesh, status=status)
  call check_refused(context, status, '`sizes` adds up to')
  call dgm_mesh_create_mixed(context, xyz, [8, 5], elements, mesh, faces=faces, status=status)
  call check_refused(context, status, 'give both')
  call dgm_mesh_create_mixed(context, xyz, [8, 5], elements, mesh, [1, 2], faces, [3, 4])
  call dgm_mesh_get_info(mesh, info)
  call check(all(info%elements == [0, 0, 1, 1]), 'there are a hexahedron and a pyramid')
  call check(info%regions == 2 .and. info%surfaces == 2, 'the tags make groups')
  call check(same(info%volume, 1.5_dp), 'the volume is that of both')
  call dgm_mesh_destroy(mesh)
  call dgm_context_destroy(context)
end program
