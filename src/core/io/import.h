/* What the readers of other programs' meshes share: the file's own numbers and order of nodes. */
#ifndef DGM_IO_IMPORT_H
#define DGM_IO_IMPORT_H

#include "core/io/scanner.h"
#include "core/mesh/draft.h"

/* Takes a file's numbers, which may have gaps and any order, to indices in the order of reading. */
typedef struct dgm_numbering {
  const char *thing; /* "node" or "element". */
  int64_t first;
  int32_t count, consecutive; /* The leading run of numbers needs no map. */
  dgm_hash_map others;
} dgm_numbering;

/* Reads the number of the next thing. */
dgm_status dgm_numbering_define(dgm_numbering *numbering, dgm_scanner *in, int64_t *number);

/* Reads a reference to a thing, and returns its index. */
int32_t dgm_numbering_refer(const dgm_numbering *numbering, dgm_scanner *in);

/* Gives the lattice's nodes in the order in which a format lists them. A serendipity element lists
 * those on its edges, in the same order. */
typedef void (*dgm_node_order)(const dgm_lattice *lattice, int *nodes);

typedef struct dgm_element_type {
  dgm_shape shape;
  int order, listed_nodes;
} dgm_element_type;

typedef struct dgm_import {
  dgm_draft *draft;
  dgm_scanner in;
  dgm_node_order node_order;
  dgm_numbering nodes;
  dgm_hash_map added_nodes; /* Those that complete serendipity elements. */
  struct dgm_node_layout *layouts[DGM_SHAPE_COUNT][DGM_MAX_GEOMETRY_ORDER + 1][2];
} dgm_import;

/* `file` is the whole of it, with a NUL behind. */
dgm_import dgm_import_begin(dgm_draft *draft, dgm_span file, dgm_node_order node_order);

void dgm_import_release(dgm_import *import);

/* Reads a node's number and then its coordinates. */
dgm_status dgm_import_node(dgm_import *import);

/* Adds an element from node indices in the format's order, after all the file's nodes. */
dgm_status dgm_import_element(dgm_import *import, dgm_element_type type, const int32_t *listed,
                              int64_t number);

dgm_status dgm_read_gmsh(dgm_draft *draft, dgm_span file);
dgm_status dgm_read_gambit(dgm_draft *draft, dgm_span text);

#endif
