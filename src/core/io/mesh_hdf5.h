/* Our own mesh format, described in docs/mesh-format.md. */
#ifndef DGM_IO_MESH_HDF5_H
#define DGM_IO_MESH_HDF5_H

#include "core/mesh/draft.h"

/* The root's attribute that marks the format and holds its version. */
#define DGM_MESH_MARK "dgmaxwell_mesh"

#define DGM_CONVERSION_HINT                                                                     \
  "convert it with `gmsh FILE -0 -format msh41 -o new.msh` or `meshio convert FILE new.msh -o " \
  "gmsh22`"

enum { DGM_MESH_VERSION = 1 };

dgm_status dgm_read_hdf5_mesh(dgm_draft *draft, const char *path);

#endif
