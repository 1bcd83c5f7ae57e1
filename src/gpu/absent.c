/* The GPU back end of a build without CUDA. */
#include "core/stepping/mesh_engine.h"

const dgm_mesh_ops *dgm_gpu_mesh_ops(void) { return NULL; }

const char *dgm_gpu_obstacle(void) { return "this build has no CUDA"; }
