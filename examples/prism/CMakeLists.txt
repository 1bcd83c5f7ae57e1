find_package(OpenMP REQUIRED COMPONENTS Fortran)
add_executable(prism main.f90 mesh.f90 model.f90 own_loop.f90 on_library.f90 checks.f90 bench.f90)
target_link_libraries(prism PRIVATE dgmaxwell::fortran dgm_flags OpenMP::OpenMP_Fortran)
set_target_properties(prism PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)

foreach(check agreement frequency)
  add_test(NAME example.prism.${check} COMMAND prism ${check})
  set_tests_properties(example.prism.${check} PROPERTIES LABELS "fortran;cpu")
endforeach()
