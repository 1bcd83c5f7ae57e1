cmake_minimum_required(VERSION 3.22)
project(dgmaxwell VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Discontinuous Galerkin time-domain Maxwell solver")

include(GNUInstallDirs)
include(CheckLanguage)
include(CTest)

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

option(DGM_CUDA "Build the GPU back end if a CUDA compiler is found" ON)

find_package(OpenMP REQUIRED COMPONENTS C)
find_package(HDF5 REQUIRED COMPONENTS C)
find_package(PkgConfig REQUIRED)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(LAPACKE REQUIRED IMPORTED_TARGET lapacke openblas)

# What every source of the library is compiled with.
add_library(dgm_settings INTERFACE)
target_include_directories(dgm_settings INTERFACE include src)
target_compile_definitions(dgm_settings INTERFACE _GNU_SOURCE DGM_VERSION="${PROJECT_VERSION}")
target_compile_options(dgm_settings INTERFACE
  $<$<COMPILE_LANGUAGE:C>:-Wall -Wextra -Wshadow -fno-math-errno>)
target_link_libraries(dgm_settings INTERFACE
  OpenMP::OpenMP_C HDF5::HDF5 PkgConfig::YAML PkgConfig::LAPACKE m)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/core/*.c)
add_library(dgm_core OBJECT ${core_sources})
target_link_libraries(dgm_core PRIVATE dgm_settings)

# Each back end appends its object libraries to the global property DGM_OBJECTS.
set_property(GLOBAL PROPERTY DGM_OBJECTS dgm_core)
add_subdirectory(src/cpu)
add_subdirectory(src/gpu)
get_property(objects GLOBAL PROPERTY DGM_OBJECTS)

add_library(dgmaxwell_static STATIC)
target_link_libraries(dgmaxwell_static PRIVATE ${objects} dgm_settings)
target_include_directories(dgmaxwell_static PUBLIC include)

add_subdirectory(src/cli)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
