/* The GPU back end of a build without CUDA. */
#include "core/stepping/engine.h"

const dgm_engine_ops *dgm_gpu_engine(void) { return NULL; }

const char *dgm_gpu_obstacle(void) { return "this build has no CUDA"; }
