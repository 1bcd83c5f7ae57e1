!> The calls of dgmaxwell/solver.h that plan, allocate and step.
module dgmaxwell_solver
  use, intrinsic :: iso_c_binding
  use dgmaxwell_binding
  use dgmaxwell_problem
  use dgmaxwell_status
  use dgmaxwell_text
  implicit none
  private
  public :: dgm_solver_create, dgm_solver_destroy, dgm_solver_get_plan, dgm_solver_allocate, &
    dgm_solver_step, dgm_solver_synchronize, dgm_solver_get_time, dgm_solver_get_energy, &
    dgm_solver_get_peak_bytes

  integer, parameter, public :: DGM_LIMITING_ELEMENTS = 3
  integer, parameter, public :: DGM_BACKEND_AUTO = 0, DGM_BACKEND_CPU = 1, DGM_BACKEND_GPU = 2
  integer, parameter, public :: DGM_KERNEL_AUTO = 0, DGM_KERNEL_FUSED = 1, DGM_KERNEL_CUBLAS = 2
  integer, parameter, public :: DGM_DOUBLE = 0, DGM_SINGLE = 1

  type, extends(handle), public :: dgm_solver
  end type

  type, bind(C), public :: dgm_options
    integer(c_int) :: backend = DGM_BACKEND_AUTO, kernel = DGM_KERNEL_AUTO, precision = DGM_DOUBLE
    integer(c_int) :: threads = 0, buffered_steps = 0
    real(c_double) :: time_step = 0
    integer(c_int) :: device_fields = 0
  end type

  type, public :: dgm_plan
    integer :: backend, kernel, precision
    integer :: order, threads, nodes_per_element, probes, buffered_steps, history_steps
    integer :: shape_nodes(0:3) ! The last by shape.
    integer(c_int64_t) :: elements, unknowns, planned_bytes, workspace_bytes
    real(c_double) :: time_step, stability_limit, seconds_per_step
    integer(c_int64_t) :: limiting_elements(DGM_LIMITING_ELEMENTS)
    real(c_double) :: limiting_centres(3, DGM_LIMITING_ELEMENTS)
    integer :: device_number, device_fields
    character(128) :: device
  end type

  type, bind(C) :: plan_c
    integer(c_int) :: backend, kernel, precision
    integer(c_int) :: order, threads, nodes_per_element, probes, buffered_steps, history_steps
    integer(c_int) :: shape_nodes(4)
    integer(c_int64_t) :: elements, unknowns, planned_bytes, workspace_bytes
    real(c_double) :: time_step, stability_limit, seconds_per_step
    integer(c_int64_t) :: limiting_elements(DGM_LIMITING_ELEMENTS)
    real(c_double) :: limiting_centres(3, DGM_LIMITING_ELEMENTS)
    integer(c_int) :: device_number, device_fields
    character(kind=c_char) :: device(128)
  end type

  interface dgm_solver_step
    module procedure step_32, step_64
  end interface

  interface dgm_solver_get_time
    module procedure get_time_32, get_time_64
  end interface

  interface
    integer(c_int) function solver_create_c(problem, options, solver) &
      bind(C, name="dgm_solver_create")
      import
      type(c_ptr), value :: problem
      type(dgm_options), intent(in) :: options
      type(c_ptr), intent(out) :: solver
    end function

    subroutine solver_destroy_c(solver) bind(C, name="dgm_solver_destroy")
      import
      type(c_ptr), value :: solver
    end subroutine

    integer(c_int) function solver_get_plan_c(solver, plan) bind(C, name="dgm_solver_get_plan")
      import
      type(c_ptr), value :: solver
      type(plan_c), intent(out) :: plan
    end function

    integer(c_int) function solver_allocate_c(solver) bind(C, name="dgm_solver_allocate")
      import
      type(c_ptr), value :: solver
    end function

    integer(c_int) function solver_step_c(solver, steps) bind(C, name="dgm_solver_step")
      import
      type(c_ptr), value :: solver
      integer(c_int64_t), value :: steps
    end function

    integer(c_int) function solver_synchronize_c(solver) bind(C, name="dgm_solver_synchronize")
      import
      type(c_ptr), value :: solver
    end function

    integer(c_int) function solver_get_time_c(solver, steps, seconds) &
      bind(C, name="dgm_solver_get_time")
      import
      type(c_ptr), value :: solver
      integer(c_int64_t), intent(out) :: steps
      real(c_double), intent(out) :: seconds
    end function

    integer(c_int) function solver_get_energy_c(solver, joules) &
      bind(C, name="dgm_solver_get_energy")
      import
      type(c_ptr), value :: solver
      real(c_double), intent(out) :: joules
    end function

    integer(c_int) function solver_get_peak_bytes_c(solver, bytes) &
      bind(C, name="dgm_solver_get_peak_bytes")
      import
      type(c_ptr), value :: solver
      integer(c_int64_t), intent(out) :: bytes
    end function
  end interface

contains

  subroutine dgm_solver_create(problem, solver, options, status)
    type(dgm_problem), intent(in) :: problem
    type(dgm_solver), intent(out) :: solver
    type(dgm_options), intent(in), optional :: options
    integer, intent(out), optional :: status
    type(dgm_options) :: chosen
    if (present(options)) chosen = options
    solver%context = problem%context
    call report(problem, solver_create_c(problem%ptr, chosen, solver%ptr), status)
  end subroutine

  subroutine dgm_solver_destroy(solver)
    type(dgm_solver), intent(inout) :: solver
    call solver_destroy_c(solver%ptr)
    call forget(solver)
  end subroutine

  subroutine dgm_solver_get_plan(solver, plan, status)
    type(dgm_solver), intent(in) :: solver
    type(dgm_plan), intent(out) :: plan
    integer, intent(out), optional :: status
    type(plan_c), target :: p
    integer(c_int) :: code
    code = solver_get_plan_c(solver%ptr, p)
    if (code == DGM_OK) then
      plan = dgm_plan(p%backend, p%kernel, p%precision, p%order, p%threads, p%nodes_per_element, &
        p%probes, p%buffered_steps, p%history_steps, p%shape_nodes, &
        p%elements, p%unknowns, p%planned_bytes, p%workspace_bytes, &
        p%time_step, p%stability_limit, p%seconds_per_step, p%limiting_elements, &
        p%limiting_centres, p%device_number, p%device_fields, text_of(c_loc(p%device)))
    end if
    call report(solver, code, status)
  end subroutine

  subroutine dgm_solver_allocate(solver, status)
    type(dgm_solver), intent(in) :: solver
    integer, intent(out), optional :: status
    call report(solver, solver_allocate_c(solver%ptr), status)
  end subroutine

  subroutine step_64(solver, steps, status)
    type(dgm_solver), intent(in) :: solver
    integer(c_int64_t), intent(in) :: steps
    integer, intent(out), optional :: status
    call report(solver, solver_step_c(solver%ptr, steps), status)
  end subroutine

  subroutine step_32(solver, steps, status)
    type(dgm_solver), intent(in) :: solver
    integer(c_int32_t), intent(in) :: steps
    integer, intent(out), optional :: status
    call step_64(solver, int(steps, c_int64_t), status)
  end subroutine

  subroutine dgm_solver_synchronize(solver, status)
    type(dgm_solver), intent(in) :: solver
    integer, intent(out), optional :: status
    call report(solver, solver_synchronize_c(solver%ptr), status)
  end subroutine

  subroutine get_time_64(solver, steps, seconds, status)
    type(dgm_solver), intent(in) :: solver
    integer(c_int64_t), intent(out), optional :: steps
    real(c_double), intent(out), optional :: seconds
    integer, intent(out), optional :: status
    integer(c_int64_t) :: taken
    real(c_double) :: reached
    integer(c_int) :: code
    code = solver_get_time_c(solver%ptr, taken, reached)
    if (code == DGM_OK .and. present(steps)) steps = taken
    if (code == DGM_OK .and. present(seconds)) seconds = reached
    call report(solver, code, status)
  end subroutine

  subroutine get_time_32(solver, steps, seconds, status)
    type(dgm_solver), intent(in) :: solver
    integer(c_int32_t), intent(out) :: steps
    real(c_double), intent(out), optional :: seconds
    integer, intent(out), optional :: status
    integer(c_int64_t) :: taken
    integer(c_int) :: code
    integer :: outcome
    call get_time_64(solver, taken, seconds, outcome)
    code = int(outcome, c_int)
    if (code == DGM_OK) then
      if (taken > huge(steps)) call refuse(solver, '`steps` overflows; make it 64 bits wide', code)
      steps = int(min(taken, int(huge(steps), c_int64_t)), c_int32_t)
    end if
    call report(solver, code, status)
  end subroutine

  subroutine dgm_solver_get_energy(solver, joules, status)
    type(dgm_solver), intent(in) :: solver
    real(c_double), intent(out) :: joules
    integer, intent(out), optional :: status
    call report(solver, solver_get_energy_c(solver%ptr, joules), status)
  end subroutine

  subroutine dgm_solver_get_peak_bytes(solver, bytes, status)
    type(dgm_solver), intent(in) :: solver
    integer(c_int64_t), intent(out) :: bytes
    integer, intent(out), optional :: status
    call report(solver, solver_get_peak_bytes_c(solver%ptr, bytes), status)
  end subroutine
end module
