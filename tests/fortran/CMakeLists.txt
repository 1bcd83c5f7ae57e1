find_package(OpenMP REQUIRED COMPONENTS Fortran)
add_library(dgm_fortran_checks STATIC support/checks.f90)
target_link_libraries(dgm_fortran_checks PUBLIC dgmaxwell::fortran dgm_flags)

file(GLOB programs CONFIGURE_DEPENDS *.f90 *.f)
foreach(source IN LISTS programs)
  cmake_path(GET source STEM name)
  add_executable(fortran_${name} ${source})
  target_link_libraries(fortran_${name} PRIVATE dgm_fortran_checks)
  set_target_properties(fortran_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)
  add_test(NAME fortran.${name} COMMAND fortran_${name})
  set_tests_properties(fortran.${name} PROPERTIES LABELS "fortran;cpu")
endforeach()

target_link_libraries(fortran_threads PRIVATE OpenMP::OpenMP_Fortran)
target_compile_options(fortran_fixed_form PRIVATE $<$<Fortran_COMPILER_ID:GNU>:-w>) # It is old style.
foreach(call mesh_create solver_get_nodes solver_set_fields solver_get_fields)
  target_link_options(fortran_no_copies PRIVATE LINKER:--wrap=dgm_${call})
endforeach()

# Type tables and default values are the only static data that the module may have. Instrumented
# code has more.
if(CMAKE_Fortran_COMPILER_ID STREQUAL GNU AND NOT CMAKE_Fortran_FLAGS MATCHES "sanitize|coverage")
  add_test(NAME fortran.no_saved_state COMMAND ${CMAKE_NM} $<TARGET_FILE:dgmaxwell_fortran>)
  set_tests_properties(fortran.no_saved_state PROPERTIES LABELS fortran
                       FAIL_REGULAR_EXPRESSION " [bdBD] ([a-z]|__[a-z_]+_MOD_[a-z])")
endif()

find_package(Python3 3.10 COMPONENTS Interpreter)
if(Python3_FOUND)
  get_target_property(modules dgmaxwell_fortran Fortran_MODULE_DIRECTORY)
  add_test(NAME fortran.drift
           COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/drift/test_drift.py)
  set_tests_properties(fortran.drift PROPERTIES LABELS fortran
                       ENVIRONMENT "FC=${CMAKE_Fortran_COMPILER};MODULES=${modules}")
endif()
