/** Case files: a mesh and its problem, read from YAML. */
#ifndef DGMAXWELL_CASE_H
#define DGMAXWELL_CASE_H

#include "dgmaxwell/solver.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct dgm_case dgm_case;

/** Whether the name is a case file's, by its extension (.yaml, .yml, .json or .txt): 1 or 0. */
DGM_API int dgm_path_is_case(const char *path);

/** The metres in a unit of length such as "mm", spelled as in a case file. */
DGM_API dgm_status dgm_parse_length_unit(dgm_context *context, const char *text, double *metres);

/** Read a case file, a mesh that embeds a case, or a bare mesh. That last one becomes an empty
 *  metal cavity whose lowest resonances are wanted, with a warning that says so. */
DGM_API dgm_status dgm_case_read(dgm_context *context, const char *path, dgm_case **loaded);

/** Read a case for a mesh of yours, which takes the place of the one that the case names.
 *  @param mesh  Borrowed. If it stores no unit, it is given the case's.
 *  @param path  A case file, or the file that `mesh` came from, for the case that it embeds. */
DGM_API dgm_status dgm_case_read_for_mesh(dgm_mesh *mesh, const char *path, dgm_case **loaded);

DGM_API void dgm_case_destroy(dgm_case *loaded);

/** Its mesh and its problem, which live as long as the case. You may add to the problem. */
DGM_API dgm_mesh *dgm_case_get_mesh(const dgm_case *loaded);
DGM_API dgm_problem *dgm_case_get_problem(const dgm_case *loaded);

/** The options that the case asks for, with defaults for the rest. */
DGM_API dgm_status dgm_case_get_options(const dgm_case *loaded, dgm_options *options);

/** Embed the case, tables included, in its mesh: dgm_mesh_write() then gives a file that needs no
 *  other. */
DGM_API dgm_status dgm_case_embed(dgm_case *loaded);

#ifdef __cplusplus
}
#endif
#endif
