# The programs behind the figures in docs/embedding.md. They are built with the tests, and not run.
if(COMMAND dgm_use_cuda)
  add_executable(bench_device_arrays device_arrays.c)
  target_link_libraries(bench_device_arrays PRIVATE dgmaxwell::dgmaxwell dgm_flags m)
  dgm_use_cuda(bench_device_arrays)
endif()

if(TARGET dgmaxwell::fortran)
  add_executable(bench_step_calls step_calls.f90)
  target_link_libraries(bench_step_calls PRIVATE dgmaxwell::fortran dgm_flags)
  set_target_properties(bench_step_calls PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)
endif()
