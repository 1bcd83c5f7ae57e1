pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(dgm_test_support STATIC ${support_sources} ${PROJECT_SOURCE_DIR}/src/cli/cavity.c)
target_include_directories(dgm_test_support PUBLIC .)
target_link_libraries(dgm_test_support PUBLIC dgmaxwell_static dgm_settings PkgConfig::CMOCKA)

function(dgm_add_test_program source name_variable)
  cmake_path(GET source STEM name)
  add_executable(test_${name} ${source})
  target_link_libraries(test_${name} PRIVATE dgm_test_support)
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)
  set(${name_variable} ${name} PARENT_SCOPE)
endfunction()

# Tests that need no back end, or only the CPU.
file(GLOB unit_tests CONFIGURE_DEPENDS unit/*.c)
foreach(source IN LISTS unit_tests)
  dgm_add_test_program(${source} name)
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES LABELS cpu)
endforeach()

# A locale with a decimal comma, for the test of a host that has chosen one.
set(locales ${CMAKE_CURRENT_BINARY_DIR}/locales)
if(NOT EXISTS ${locales}/de_DE/LC_NUMERIC)
  file(MAKE_DIRECTORY ${locales})
  execute_process(COMMAND localedef -i de_DE -f ISO-8859-1 ${locales}/de_DE
                  OUTPUT_QUIET ERROR_QUIET)
endif()
target_compile_definitions(test_case_file PRIVATE DGM_TEST_LOCALES="${locales}")

# One suite for every back end. Without a GPU, its runs exit with 77 and count as skipped.
file(GLOB solver_tests CONFIGURE_DEPENDS solver/*.c)
foreach(source IN LISTS solver_tests)
  dgm_add_test_program(${source} name)
  foreach(path cpu fused cublas)
    add_test(NAME ${name}.${path} COMMAND test_${name} ${path})
    string(REGEX REPLACE "fused|cublas" gpu label ${path})
    set_tests_properties(${name}.${path} PROPERTIES LABELS ${label} SKIP_RETURN_CODE 77)
  endforeach()
endforeach()

target_compile_definitions(test_scattering PRIVATE DGM_MESHES="${PROJECT_SOURCE_DIR}/meshes")

# This test counts calls to the allocator, and watches the whole card's free memory.
foreach(call malloc calloc realloc reallocarray aligned_alloc posix_memalign mmap)
  target_link_options(test_memory PRIVATE LINKER:--wrap=${call})
endforeach()
set_tests_properties(memory.fused memory.cublas PROPERTIES RUN_SERIAL ON)

add_subdirectory(cli)
if(COMMAND dgm_use_cuda)
  add_subdirectory(cuda)
endif()
if(TARGET dgmaxwell::fortran)
  add_subdirectory(fortran)
endif()

add_test(NAME quickstart.cavity
         COMMAND ${PROJECT_SOURCE_DIR}/meshes/cavity.sh $<TARGET_FILE:dgrun> cavity-results)
set_tests_properties(quickstart.cavity PROPERTIES LABELS cpu)

if(DGM_INSTALL)
  set(ways installed fetched)
  if(TARGET dgmaxwell::fortran)
    list(APPEND ways installed_fortran)
    set(package_fc ${CMAKE_Fortran_COMPILER})
  endif()
  foreach(way IN LISTS ways)
    add_test(NAME package.${way} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/check.sh ${way}
                                         ${PROJECT_BINARY_DIR} ${CMAKE_INSTALL_LIBDIR})
    set_tests_properties(package.${way} PROPERTIES LABELS package
                         ENVIRONMENT "CC=${CMAKE_C_COMPILER};FC=${package_fc}")
  endforeach()
  if(TARGET dgmaxwell::fortran)
    set_property(TEST package.installed_fortran package.fetched APPEND PROPERTY LABELS fortran)
  endif()
endif()
