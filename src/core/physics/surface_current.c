#include "core/physics/surface_current.h"

#include <stdio.h>

#include "core/physics/face.h"
#include "dgmaxwell/currents.h"

static void describe(const dgm_source *source, char *text, size_t room) {
  const dgm_surface_current *current = source->layout;
  const double *along = current->direction;
  snprintf(text, room, "%s current on surface %s along (%g, %g, %g)",
           current->is_magnetic ? "magnetic" : "electric", dgm_group_label(current->surface).text,
           along[0], along[1], along[2]);
}

/* By dgm_current_kind. */
static const dgm_source_kind kinds[] = {{.unit = "A/m", .ohms = DGM_Z0, .describe = describe},
                                        {.unit = "V/m", .ohms = 1, .describe = describe}};

const dgm_surface_current *dgm_as_surface_current(const dgm_source *source) {
  return source->kind == &kinds[0] || source->kind == &kinds[1] ? source->layout : NULL;
}

/* Whether the direction has a part along some face, beyond the rounding of a mesh file. */
static bool flows(const dgm_mesh *mesh, const dgm_surface_current *current) {
  for (int64_t i = 0; i < current->surface->count; i++) {
    dgm_face face;
    double along[3];
    dgm_face_load(&face, mesh, current->surface->faces[i]);
    dgm_cross(dgm_face_foot(&face, face.corners[0]).normal, current->direction, along);
    if (dgm_norm(along) > 1e-5) return true;
  }
  return false;
}

typedef struct arguments {
  const char *surface;
  const double *direction;
  dgm_current_kind kind;
} arguments;

static dgm_status lay_out(const dgm_problem *problem, const void *given, void **layout) {
  const arguments *a = given;
  dgm_context *context = problem->context;
  if (a->kind != DGM_ELECTRIC_CURRENT && a->kind != DGM_MAGNETIC_CURRENT)
    return dgm_fail(context, DGM_ERR_INPUT,
                    "%d is not a kind of current; use DGM_ELECTRIC_CURRENT or DGM_MAGNETIC_CURRENT",
                    (int)a->kind);
  if (!a->surface) return dgm_fail(context, DGM_ERR_INPUT, "the surface is null");
  int index;
  DGM_TRY(dgm_group_find(problem->mesh, DGM_SURFACE, a->surface, &index));
  dgm_surface_current *current;
  DGM_TRY(DGM_NEW(context, current, 1));
  *layout = current;
  current->surface = &problem->mesh->surfaces[index];
  current->is_magnetic = a->kind == DGM_MAGNETIC_CURRENT;
  DGM_TRY(dgm_unit_vector(context, "direction", a->direction, current->direction));
  if (flows(problem->mesh, current)) return DGM_OK;
  return dgm_fail(context, DGM_ERR_INPUT,
                  "the direction (%g, %g, %g) is normal to surface %s; give one that lies in it",
                  a->direction[0], a->direction[1], a->direction[2],
                  dgm_group_label(current->surface).text);
}

dgm_status dgm_problem_add_surface_current(dgm_problem *problem, const char *name,
                                           const char *surface, const double direction[3],
                                           dgm_current_kind kind, const dgm_waveform *waveform) {
  return dgm_problem_add_source(problem, name, &kinds[kind == DGM_MAGNETIC_CURRENT], lay_out,
                                &(arguments){surface, direction, kind}, waveform);
}
