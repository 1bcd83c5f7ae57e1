!> The calls of dgmaxwell/case.h.
module dgmaxwell_case
  use, intrinsic :: iso_c_binding
  use dgmaxwell_binding
  use dgmaxwell_context
  use dgmaxwell_mesh
  use dgmaxwell_problem
  use dgmaxwell_solver
  use dgmaxwell_text
  implicit none
  private
  public :: dgm_path_is_case, dgm_parse_length_unit, dgm_case_read, dgm_case_read_for_mesh, &
    dgm_case_destroy, dgm_case_get_mesh, dgm_case_get_problem, dgm_case_get_options, dgm_case_embed

  type, extends(handle), public :: dgm_case
  end type

  interface
    integer(c_int) function path_is_case_c(path) bind(C, name="dgm_path_is_case")
      import
      character(kind=c_char), intent(in) :: path(*)
    end function

    integer(c_int) function parse_length_unit_c(context, text, metres) &
      bind(C, name="dgm_parse_length_unit")
      import
      type(c_ptr), value :: context
      character(kind=c_char), intent(in) :: text(*)
      real(c_double), intent(out) :: metres
    end function

    integer(c_int) function case_read_c(context, path, loaded) bind(C, name="dgm_case_read")
      import
      type(c_ptr), value :: context
      character(kind=c_char), intent(in) :: path(*)
      type(c_ptr), intent(out) :: loaded
    end function

    integer(c_int) function case_read_for_mesh_c(mesh, path, loaded) &
      bind(C, name="dgm_case_read_for_mesh")
      import
      type(c_ptr), value :: mesh
      character(kind=c_char), intent(in) :: path(*)
      type(c_ptr), intent(out) :: loaded
    end function

    subroutine case_destroy_c(loaded) bind(C, name="dgm_case_destroy")
      import
      type(c_ptr), value :: loaded
    end subroutine

    type(c_ptr) function case_get_mesh_c(loaded) bind(C, name="dgm_case_get_mesh")
      import
      type(c_ptr), value :: loaded
    end function

    type(c_ptr) function case_get_problem_c(loaded) bind(C, name="dgm_case_get_problem")
      import
      type(c_ptr), value :: loaded
    end function

    integer(c_int) function case_get_options_c(loaded, options) bind(C, name="dgm_case_get_options")
      import
      type(c_ptr), value :: loaded
      type(dgm_options), intent(out) :: options
    end function

    integer(c_int) function case_embed_c(loaded) bind(C, name="dgm_case_embed")
      import
      type(c_ptr), value :: loaded
    end function
  end interface

contains

  logical function dgm_path_is_case(path)
    character(*), intent(in) :: path
    dgm_path_is_case = path_is_case_c(c_text(path)) /= 0
  end function

  subroutine dgm_parse_length_unit(context, text, metres, status)
    type(dgm_context), intent(in) :: context
    character(*), intent(in) :: text
    real(c_double), intent(out) :: metres
    integer, intent(out), optional :: status
    call report(context, parse_length_unit_c(context%ptr, c_text(text), metres), status)
  end subroutine

  subroutine dgm_case_read(context, path, loaded, status)
    type(dgm_context), intent(in) :: context
    character(*), intent(in) :: path
    type(dgm_case), intent(out) :: loaded
    integer, intent(out), optional :: status
    loaded%context = context%ptr
    call report(context, case_read_c(context%ptr, c_text(path), loaded%ptr), status)
  end subroutine

  subroutine dgm_case_read_for_mesh(mesh, path, loaded, status)
    type(dgm_mesh), intent(in) :: mesh
    character(*), intent(in) :: path
    type(dgm_case), intent(out) :: loaded
    integer, intent(out), optional :: status
    loaded%context = mesh%context
    call report(mesh, case_read_for_mesh_c(mesh%ptr, c_text(path), loaded%ptr), status)
  end subroutine

  subroutine dgm_case_destroy(loaded)
    type(dgm_case), intent(inout) :: loaded
    call case_destroy_c(loaded%ptr)
    call forget(loaded)
  end subroutine

  !> The case owns this mesh and this problem: do not destroy them.
  type(dgm_mesh) function dgm_case_get_mesh(loaded) result(mesh)
    type(dgm_case), intent(in) :: loaded
    mesh = dgm_mesh(case_get_mesh_c(loaded%ptr), loaded%context)
  end function

  type(dgm_problem) function dgm_case_get_problem(loaded) result(problem)
    type(dgm_case), intent(in) :: loaded
    problem = dgm_problem(case_get_problem_c(loaded%ptr), loaded%context)
  end function

  subroutine dgm_case_get_options(loaded, options, status)
    type(dgm_case), intent(in) :: loaded
    type(dgm_options), intent(out) :: options
    integer, intent(out), optional :: status
    call report(loaded, case_get_options_c(loaded%ptr, options), status)
  end subroutine

  subroutine dgm_case_embed(loaded, status)
    type(dgm_case), intent(in) :: loaded
    integer, intent(out), optional :: status
    call report(loaded, case_embed_c(loaded%ptr), status)
  end subroutine
end module
