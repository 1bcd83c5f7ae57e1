/* A case as it was read, for the results to record. */
#ifndef DGM_CASE_CASE_H
#define DGM_CASE_CASE_H

#include <sys/stat.h>

#include "core/io/case/document.h"
#include "dgmaxwell/case.h"

struct dgm_case {
  dgm_context *context;
  dgm_mesh *mesh;
  bool owns_mesh;
  dgm_problem *problem;
  dgm_precision precision;
  yaml_document_t document; /* With the text of each table in place of its path. */
  char *mesh_path;          /* Absolute; NULL for a box or a borrowed mesh. */
  char *bare_case;          /* What a bare mesh was run as; otherwise NULL. */
  int input_count;
  struct stat *inputs; /* The files that were read, which no result may replace. */
};

dgm_status dgm_case_note_input(dgm_case *loaded, const char *path);
bool dgm_case_has_input(const dgm_case *loaded, const struct stat *file);

dgm_status dgm_case_read_mesh(dgm_case *loaded, const char *path);

/* A case that repeats the run from any folder, with the order and precision that were used. */
dgm_status dgm_case_print_resolved(const dgm_case *loaded, dgm_precision precision, FILE *stream);

/* A commented case for an empty metal cavity, with the mesh's groups but no `mesh` key. */
void dgm_print_bare_case(const dgm_mesh *mesh, FILE *stream);

/* That case as a file to start from. */
void dgm_case_print_starter(const dgm_case *loaded, FILE *stream);

#endif
