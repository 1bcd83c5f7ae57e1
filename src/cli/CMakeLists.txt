# A client of the public header: src/ is not on its include path.
file(GLOB dgrun_sources CONFIGURE_DEPENDS *.c)
add_executable(dgrun ${dgrun_sources})
target_compile_definitions(dgrun PRIVATE _GNU_SOURCE)
target_compile_options(dgrun PRIVATE -Wall -Wextra -Wshadow)
target_link_libraries(dgrun PRIVATE dgmaxwell_static m)
