cmake_minimum_required(VERSION 3.22)
project(dgmaxwell VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Discontinuous Galerkin time-domain Maxwell solver")

include(CheckLanguage)
include(GNUInstallDirs)

option(DGM_CUDA "Build the GPU back end if a CUDA compiler is found" ON)
option(DGM_FORTRAN "Build the Fortran module if a Fortran compiler is found" ON)
option(DGM_WERROR "Fail on a warning, and on a spill or stack frame in a CUDA kernel" OFF)
option(DGM_TESTS "Build the tests and examples" ${PROJECT_IS_TOP_LEVEL})
option(DGM_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(cmake/Dependencies.cmake)

# What every source of the project is compiled with. None of it reaches the library's users.
add_library(dgm_flags INTERFACE)
target_compile_definitions(dgm_flags INTERFACE _GNU_SOURCE)
set(c_options -Wall -Wextra -Wshadow -Wmissing-prototypes -fno-math-errno
              $<$<BOOL:${DGM_WERROR}>:-Werror>
              $<$<CONFIG:>:-O3>) # A host project with no build type still gets a fast solver.
target_compile_options(dgm_flags INTERFACE "$<$<COMPILE_LANGUAGE:C>:${c_options}>")

# The same, with the library's internal headers and its dependencies.
add_library(dgm_settings INTERFACE)
target_include_directories(dgm_settings INTERFACE include src)
target_compile_definitions(dgm_settings INTERFACE DGM_VERSION="${PROJECT_VERSION}")
target_link_libraries(dgm_settings INTERFACE dgm_flags dgm_dependencies)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/core/*.c)
add_library(dgm_core OBJECT ${core_sources})
target_link_libraries(dgm_core PRIVATE dgm_settings)

# Each back end appends its object libraries to the global property DGM_OBJECTS.
set_property(GLOBAL PROPERTY DGM_OBJECTS dgm_core)
add_subdirectory(src/cpu)
add_subdirectory(src/gpu)
get_property(objects GLOBAL PROPERTY DGM_OBJECTS)

add_library(dgmaxwell SHARED)
add_library(dgmaxwell_static STATIC)
add_library(dgmaxwell::dgmaxwell ALIAS dgmaxwell)
add_library(dgmaxwell::static ALIAS dgmaxwell_static)
foreach(library dgmaxwell dgmaxwell_static)
  target_link_libraries(${library} PRIVATE "$<BUILD_INTERFACE:${objects};dgm_settings>")
  target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  # Linked as C even with CUDA inside, so that a host project need not enable that language.
  set_target_properties(${library} PROPERTIES OUTPUT_NAME dgmaxwell LINKER_LANGUAGE C)
endforeach()

# Before 1.0, a minor version may change the ABI.
set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
set_target_properties(dgmaxwell PROPERTIES LINK_DEPENDS ${exports} VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_link_options(dgmaxwell PRIVATE LINKER:--version-script=${exports})

add_subdirectory(src/cli)

# Inside another project, the module is built only if that project has enabled Fortran.
if(DGM_FORTRAN AND PROJECT_IS_TOP_LEVEL)
  check_language(Fortran)
  if(CMAKE_Fortran_COMPILER)
    enable_language(Fortran)
  endif()
endif()
if(DGM_FORTRAN AND CMAKE_Fortran_COMPILER_LOADED)
  add_subdirectory(fortran)
endif()

if(DGM_INSTALL)
  include(cmake/Install.cmake)
endif()
if(DGM_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(examples)
  add_subdirectory(bench)
endif()
