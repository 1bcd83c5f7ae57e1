add_library(dgm_gpu OBJECT absent.c)
target_link_libraries(dgm_gpu PRIVATE dgm_settings)
set_property(GLOBAL APPEND PROPERTY DGM_OBJECTS dgm_gpu)
