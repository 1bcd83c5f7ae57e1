set_property(GLOBAL APPEND PROPERTY DGM_OBJECTS dgm_gpu)

if(DGM_CUDA)
  check_language(CUDA)
endif()
if(NOT DGM_CUDA OR NOT CMAKE_CUDA_COMPILER)
  message(STATUS "dgmaxwell: building without the GPU back end")
  add_library(dgm_gpu OBJECT absent.c)
  target_link_libraries(dgm_gpu PRIVATE dgm_settings)
  return()
endif()

include(${PROJECT_SOURCE_DIR}/cmake/CudaArchitectures.cmake)
enable_language(CUDA)
find_package(CUDAToolkit 12 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cu)
list(FILTER sources EXCLUDE REGEX "absent.c$")
add_library(dgm_gpu OBJECT ${sources})
set_target_properties(dgm_gpu PROPERTIES CUDA_STANDARD 17 CUDA_RUNTIME_LIBRARY None)

# The static runtime looks for the driver only when it is first called, so we start without one.
target_link_libraries(dgm_gpu PRIVATE dgm_settings CUDA::cudart_static CUDA::cublas stdc++)

set(cuda_options -Xcompiler=-Wall,-Wextra -Xptxas=-warn-spills,-warn-lmem-usage
                 $<$<BOOL:${DGM_WERROR}>:-Werror=all-warnings>)
target_compile_options(dgm_gpu PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_options}>")

# For tests, examples and benchmarks that call CUDA themselves; defined only in a build that has it.
function(dgm_use_cuda target)
  find_package(CUDAToolkit REQUIRED)
  target_link_libraries(${target} PRIVATE CUDA::cudart_static)
  get_target_property(architectures dgm_gpu CUDA_ARCHITECTURES)
  set_target_properties(${target} PROPERTIES CUDA_ARCHITECTURES "${architectures}" CUDA_STANDARD 17
                        CUDA_RUNTIME_LIBRARY None RUNTIME_OUTPUT_DIRECTORY .)
endfunction()
