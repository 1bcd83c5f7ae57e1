# Each example links the shared library as a user would, and fails if its answer is wrong.
foreach(name host_loop)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE dgmaxwell::dgmaxwell dgm_flags m)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)
  add_test(NAME example.${name} COMMAND ${name})
  set_tests_properties(example.${name} PROPERTIES LABELS cpu)
endforeach()
