# Installs dgrun, both libraries, the headers, the CMake package and the pkg-config file. The tree
# can be moved afterwards: its paths into itself are relative.

include(CMakePackageConfigHelpers)

# The static library's users get the very files that it was compiled against, so their project has
# nothing to find and may be in any language.
get_target_property(gpu_sources dgm_gpu SOURCES)
if(gpu_sources MATCHES "\\.cu(;|$)")
  list(APPEND dgm_library_files ${CUDA_cublas_LIBRARY} ${CUDA_cudart_static_LIBRARY}
                                -lstdc++ -lrt -ldl -lpthread)
endif()
target_link_libraries(dgmaxwell_static INTERFACE "$<INSTALL_INTERFACE:${dgm_library_files}>")

# Otherwise the built files' search path ends in an empty entry, which means the current folder.
set_target_properties(dgrun dgmaxwell PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON
                      BUILD_WITH_INSTALL_RPATH ON)
set_target_properties(dgmaxwell_static PROPERTIES EXPORT_NAME static)
install(TARGETS dgrun)
install(TARGETS dgmaxwell dgmaxwell_static EXPORT dgmaxwell
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/ TYPE INCLUDE)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/dgmaxwell)
install(EXPORT dgmaxwell NAMESPACE dgmaxwell:: FILE dgmaxwell-targets.cmake
        DESTINATION ${package_dir})
write_basic_package_version_file(dgmaxwell-config-version.cmake COMPATIBILITY SameMinorVersion)
include(cmake/InstallFortran.cmake)
configure_file(cmake/dgmaxwell-config.cmake.in dgmaxwell-config.cmake @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/dgmaxwell-config.cmake
              ${PROJECT_BINARY_DIR}/dgmaxwell-config-version.cmake DESTINATION ${package_dir})

file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN dgm_library_files " " private_libraries)
configure_file(cmake/dgmaxwell.pc.in dgmaxwell.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/dgmaxwell.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
