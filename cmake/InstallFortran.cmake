# Installs the Fortran module's source, and the compiled module if it was built.

set(fortran_source ${PROJECT_BINARY_DIR}/dgmaxwell.f90)
file(GLOB fortran_files CONFIGURE_DEPENDS fortran/*.f90)
add_custom_command(OUTPUT ${fortran_source} DEPENDS ${fortran_files} cmake/JoinFortran.cmake
                   COMMAND ${CMAKE_COMMAND} -DFOLDER=fortran -DOUTPUT=${fortran_source}
                           -P cmake/JoinFortran.cmake
                   WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} VERBATIM)
add_custom_target(dgm_fortran_source ALL DEPENDS ${fortran_source})
install(FILES ${fortran_source} DESTINATION ${CMAKE_INSTALL_LIBDIR}/dgmaxwell)

if(TARGET dgmaxwell_fortran)
  # Not among the headers: pkg-config drops -I/usr/include, where gfortran does not look.
  set(module_dir ${CMAKE_INSTALL_LIBDIR}/dgmaxwell/modules)
  install(TARGETS dgmaxwell_fortran EXPORT dgmaxwell-fortran INCLUDES DESTINATION ${module_dir})
  install(DIRECTORY $<TARGET_PROPERTY:dgmaxwell_fortran,Fortran_MODULE_DIRECTORY>/
          DESTINATION ${module_dir})
  install(EXPORT dgmaxwell-fortran NAMESPACE dgmaxwell:: DESTINATION ${package_dir})
  configure_file(cmake/dgmaxwell-fortran.pc.in dgmaxwell-fortran.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/dgmaxwell-fortran.pc
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
  string(REGEX MATCH "^[^.]*" fortran_compiler
         "${CMAKE_Fortran_COMPILER_ID} ${CMAKE_Fortran_COMPILER_VERSION}")
endif()
