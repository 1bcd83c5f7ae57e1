# An outside project in Fortran alone. It takes the library from the git repository DGMAXWELL_URL
# if that is set, and otherwise from an installed tree.
cmake_minimum_required(VERSION 3.22)
project(fortran_outsider LANGUAGES Fortran)

if(DGMAXWELL_URL)
  add_subdirectory(.. c) # The C project fetches it, so that one build serves both.
else()
  find_package(dgmaxwell REQUIRED COMPONENTS fortran)
endif()

add_executable(with_fortran ../../../examples/cavity.f90)
target_link_libraries(with_fortran PRIVATE dgmaxwell::fortran)
