# Sets CMAKE_CUDA_ARCHITECTURES unless the user has. Include it once CMAKE_CUDA_COMPILER is known,
# before enable_language(CUDA). CMake's own "native" needs 3.24 and a card.

# The architectures from Pascal on that the compiler knows, oldest first.
function(dgm_toolkit_architectures result)
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-arch
                  OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[0-9]+" known "${listing}")
  list(FILTER known EXCLUDE REGEX "^[1-5][0-9]$")
  list(SORT known COMPARE NATURAL)
  set(${result} ${known} PARENT_SCOPE)
endfunction()

# Empty without a card or a driver.
function(dgm_card_architectures result)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE listing RESULT_VARIABLE status ERROR_QUIET TIMEOUT 30)
  set(cards "")
  if(status EQUAL 0)
    string(REPLACE "." "" listing "${listing}")
    string(REGEX MATCHALL "[0-9]+" cards "${listing}")
    list(REMOVE_DUPLICATES cards)
  endif()
  set(${result} "${cards}" PARENT_SCOPE)
endfunction()

function(dgm_choose_architectures result)
  dgm_toolkit_architectures(known)
  dgm_card_architectures(cards)
  list(GET known 0 oldest)
  set(chosen "")
  foreach(card IN LISTS cards)
    if(card LESS oldest)
      message(WARNING "This CUDA toolkit cannot build for the sm_${card} card here; its oldest is "
                      "sm_${oldest}. Pascal and Volta cards need CUDA 12.")
      continue()
    endif()
    # A card newer than the toolkit compiles the nearest older PTX when the program first starts.
    foreach(architecture IN LISTS known)
      if(architecture LESS_EQUAL card)
        set(nearest ${architecture})
      endif()
    endforeach()
    list(APPEND chosen ${nearest})
  endforeach()
  if(NOT chosen)
    # Each entry is compiled apart, so keep to Hopper's code and PTX that any card can take.
    set(chosen ${oldest}-virtual 90)
  endif()
  list(REMOVE_DUPLICATES chosen)
  set(${result} ${chosen} PARENT_SCOPE)
endfunction()

if(NOT CMAKE_CUDA_ARCHITECTURES AND "$ENV{CUDAARCHS}" STREQUAL "")
  dgm_choose_architectures(CMAKE_CUDA_ARCHITECTURES)
  message(STATUS "dgmaxwell: building for the CUDA architectures ${CMAKE_CUDA_ARCHITECTURES}")
endif()
