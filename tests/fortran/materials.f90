!> Tensors, poles and tables reach the library as they were given.
program materials
  use checks
  use dgmaxwell
  implicit none
  type(box) :: b
  type(dgm_material_model) :: model
  complex(dp) :: eps
  integer :: status

  call make_box(b)
  model%eps_r_tensor = reshape([2d0, 1d0, 0d0, 1d0, 3d0, 0d0, 0d0, 0d0, 4d0], [3, 3])
  model%debye = [dgm_debye(delta=2d0, tau=1 / (2d9 * acos(-1d0)))]
  model%drude = [dgm_drude(plasma=2d9, damping=0d0)]
  model%lorentz = [dgm_lorentz(delta=5d0, resonance=1d9, damping=5d8)]
  call dgm_problem_set_material_model(b%problem, model)
  call dgm_problem_get_permittivity(b%problem, 1d9, eps)
  call check(abs(eps - (0d0, -11d0)) < 1d-12, 'the poles add to the mean of the tensor')

  model%mu_r_tensor = model%eps_r_tensor(:2, :)
  call dgm_problem_set_material_model(b%problem, model, status=status)
  call check_refused(b%context, status, 'mu_r_tensor')

  call dgm_problem_set_band(b%problem, 1d9, 2d9)
  call dgm_problem_set_material_model(b%problem, dgm_material_model( &
    table=[dgm_measured_index(1d9, 2d0, 0d0), dgm_measured_index(2d9, 2d0, 0d0)]))
  call dgm_problem_get_permittivity(b%problem, 1.5d9, eps)
  call check(abs(eps - 4) < 1d-9, 'a constant index is its square in permittivity')
  call finish(b)
end program
