# Gives the targets dgmaxwell::dgmaxwell (shared) and dgmaxwell::static.
include("${CMAKE_CURRENT_LIST_DIR}/dgmaxwell-targets.cmake")
