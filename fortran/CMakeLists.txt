# These warnings are the project's Fortran lint, for the tests and examples too.
set(options -std=f2008 -Wall -Wextra -Wimplicit-interface -fimplicit-none -ffree-line-length-100
            $<$<BOOL:${DGM_WERROR}>:-Werror>
            -frecursive) # No local array becomes static, so threads share nothing.
target_compile_options(dgm_flags INTERFACE "$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:${options}>")

# Static, since a module and its code belong to one compiler.
file(GLOB sources CONFIGURE_DEPENDS *.f90)
set(modules ${CMAKE_CURRENT_BINARY_DIR}/modules)
add_library(dgmaxwell_fortran STATIC ${sources})
add_library(dgmaxwell::fortran ALIAS dgmaxwell_fortran)
set_target_properties(dgmaxwell_fortran PROPERTIES Fortran_MODULE_DIRECTORY ${modules}
                      Fortran_FORMAT FREE EXPORT_NAME fortran)
target_include_directories(dgmaxwell_fortran PUBLIC $<BUILD_INTERFACE:${modules}>)
target_link_libraries(dgmaxwell_fortran PUBLIC dgmaxwell PRIVATE $<BUILD_INTERFACE:dgm_flags>)
