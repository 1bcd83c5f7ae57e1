# An outside project, which builds an example against both libraries. It takes them from the git
# repository DGMAXWELL_URL if that is set, and otherwise from an installed tree.
cmake_minimum_required(VERSION 3.22)
project(outsider LANGUAGES C)

if(DGMAXWELL_URL)
  include(FetchContent)
  FetchContent_Declare(dgmaxwell GIT_REPOSITORY ${DGMAXWELL_URL} GIT_TAG main)
  FetchContent_MakeAvailable(dgmaxwell)
else()
  find_package(dgmaxwell REQUIRED)
endif()

foreach(setting CMAKE_C_STANDARD CMAKE_EXPORT_COMPILE_COMMANDS CMAKE_RUNTIME_OUTPUT_DIRECTORY
                BUILD_TESTING CMOCKA_FOUND)
  if(${setting})
    message(FATAL_ERROR "dgmaxwell has set ${setting} in its host")
  endif()
endforeach()

foreach(library dgmaxwell static)
  add_executable(with_${library} ../../examples/host_loop.c no_leaks.c)
  target_link_libraries(with_${library} PRIVATE dgmaxwell::${library} m)
endforeach()
