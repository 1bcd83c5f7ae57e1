/* The Gmsh reader's state, shared by its two versions. */
#ifndef DGM_IO_GMSH_H
#define DGM_IO_GMSH_H

#include "core/io/gmsh_types.h"
#include "core/io/import.h"

typedef struct dgm_gmsh_section {
  dgm_span name, body;
} dgm_gmsh_section;

typedef struct dgm_gmsh {
  dgm_import import;
  DGM_LIST(dgm_gmsh_section) sections;
  double version;
  int64_t face_count;
  dgm_hash_map elements_seen;  /* Version 2: to know an element that is listed for another group. */
  dgm_hash_map entity_places;  /* Version 4: where an entity's groups begin in `entity_groups`. */
  DGM_LIST(int) entity_groups; /* For each entity, its physical tags and then 0. */
} dgm_gmsh;

typedef struct dgm_gmsh_element {
  const dgm_gmsh_type *type;
  int64_t number;
  int32_t nodes[DGM_MAX_GEOMETRY_NODES];
} dgm_gmsh_element;

/* Reads every section of this name, to its end. */
dgm_status dgm_gmsh_read_sections(dgm_gmsh *gmsh, const char *name, dgm_status (*read)(dgm_gmsh *));

dgm_status dgm_gmsh_scan_type(dgm_gmsh *gmsh, const dgm_gmsh_type **type);

/* Reads the nodes of an element whose type is set, to the end of its line. */
dgm_status dgm_gmsh_scan_nodes(dgm_gmsh *gmsh, dgm_gmsh_element *element);

/* Only volume elements enter the mesh. */
dgm_status dgm_gmsh_add_element(dgm_gmsh *gmsh, const dgm_gmsh_element *element);

/* Puts a face, or the volume element at `index`, into a physical group; 0 is none. */
dgm_status dgm_gmsh_tag(dgm_gmsh *gmsh, const dgm_gmsh_element *element, int32_t index, int tag);

dgm_status dgm_gmsh_read_version_2(dgm_gmsh *gmsh);
dgm_status dgm_gmsh_read_version_4(dgm_gmsh *gmsh);

#endif
