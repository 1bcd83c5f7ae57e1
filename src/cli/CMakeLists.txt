# A client of the public header: src/ is not on its include path.
file(GLOB dgrun_sources CONFIGURE_DEPENDS *.c)
add_executable(dgrun ${dgrun_sources})
target_link_libraries(dgrun PRIVATE dgmaxwell_static dgm_flags OpenMP::OpenMP_C m)
