add_library(dgm_cpu OBJECT core.c engine.c fields.c instruction_sets.c matrices.c parts.c pattern.c seams.c
                           team.c transform.c operator/engine.c)
target_link_libraries(dgm_cpu PRIVATE dgm_settings)
set_property(GLOBAL APPEND PROPERTY DGM_OBJECTS dgm_cpu)

# The kernels are compiled once for each instruction set, and the stage once for each precision.
function(dgm_add_cpu_kernels name vector_bytes)
  foreach(real double float)
    set(target dgm_cpu_${name}_${real})
    add_library(${target} OBJECT kernels/stage.c operator/kernel.c)
    if(real STREQUAL double)
      target_sources(${target} PRIVATE kernels/energy.c kernels/ghosts.c)
    endif()
    target_link_libraries(${target} PRIVATE dgm_settings)
    target_compile_options(${target} PRIVATE -ffp-contract=fast ${ARGN})
    target_compile_definitions(${target} PRIVATE
      DGM_SET=${name} DGM_VECTOR_BYTES=${vector_bytes} DGM_SINGLE_PRECISION=$<STREQUAL:${real},float>)
    set_property(GLOBAL APPEND PROPERTY DGM_OBJECTS ${target})
  endforeach()
endfunction()

dgm_add_cpu_kernels(portable 16)

include(CheckSymbolExists)
check_symbol_exists(__x86_64__ "" DGM_X86_64)
if(DGM_X86_64)
  dgm_add_cpu_kernels(avx2 32 -mavx2 -mfma)
  dgm_add_cpu_kernels(avx512 64 -mavx512f -mfma)
endif()
