/* The problem as the user stated it, and the same resolved for each element and face. */
#ifndef DGM_PHYSICS_PROBLEM_H
#define DGM_PHYSICS_PROBLEM_H

#include "core/physics/medium.h"
#include "core/physics/periodic.h"
#include "core/physics/requests.h"
#include "core/physics/source.h"
#include "core/physics/walls.h"
#include "dgmaxwell/problem.h"

/* A named point, and the element that holds it. */
typedef struct dgm_site {
  char *name;
  double at[3];
  int32_t element;
} dgm_site;

/* What the user gave to groups. Entry 0 is the default and entry 1 + i is group i; zero stands for
 * nothing given. */
typedef struct dgm_choices {
  dgm_material *materials;               /* [1 + region] */
  dgm_details *details;                  /* [1 + region] */
  int32_t *material_of;                  /* [element]: an entry of `materials`. */
  uint8_t *boundaries;                   /* [1 + surface]: 1 + a kind of boundary; see walls.h. */
  uint8_t (*boundary_of)[DGM_MAX_FACES]; /* [element][face]: likewise, from named surfaces. */
  dgm_passages passages;
  dgm_lossy_walls lossy_walls;
  int material_count; /* 1 + the regions. */
} dgm_choices;

struct dgm_problem {
  dgm_context *context;
  dgm_mesh *mesh;
  int order;
  double band[2];  /* Zeros if not given. */
  double end_time; /* Zero if not given. */
  bool wants_resonances;
  dgm_requests requests;
  dgm_choices choices;
  int source_count, probe_count;
  dgm_source *sources;
  dgm_site *probes;
};

/* What fills each element and bounds each face. */
typedef struct dgm_assignment {
  int32_t material_count;
  dgm_material *materials;
  int32_t *material_of;                  /* [element] */
  uint8_t (*boundary_of)[DGM_MAX_FACES]; /* [element][face]: a dgm_boundary, alike on both sides. */
  const dgm_passages *passages;          /* The problem's. */
  dgm_details *details;                  /* [material], or NULL if none has any. */
  int32_t first_stretched;               /* The elements of absorbing layers come last. */
  dgm_stretch *stretches;                /* [element from there on], or NULL. */
  const dgm_lossy_walls *lossy_walls;    /* The problem's. */
  dgm_ladder ladder;
} dgm_assignment;

/* NULL outside the absorbing layers. */
static inline const dgm_stretch *dgm_assignment_stretch(const dgm_assignment *assignment,
                                                        int32_t element) {
  return assignment->stretches && element >= assignment->first_stretched
             ? &assignment->stretches[element - assignment->first_stretched]
             : NULL;
}

/* Fails if anything is left uncovered. Release the result with dgm_assignment_free() either way. */
dgm_status dgm_problem_assign(const dgm_problem *problem, dgm_assignment *assignment);
void dgm_assignment_free(dgm_assignment *assignment);

/* What lies across a face that is no wall. */
static inline dgm_face_link dgm_assignment_across(const dgm_assignment *assignment,
                                                  const dgm_mesh *mesh, int32_t element, int face) {
  return dgm_passages_across(assignment->passages, mesh, element, face, NULL);
}

/* What fills an element so far: vacuum if nothing does. */
dgm_material dgm_problem_material(const dgm_problem *problem, int32_t element);

/* dgm_problem_set_boundary() for any kind of boundary but a periodic one. */
dgm_status dgm_problem_bound(dgm_problem *problem, const char *surface, int boundary);

/* What bounds a face so far: none if nothing does. */
dgm_boundary dgm_problem_boundary(const dgm_problem *problem, int32_t element, int face);

dgm_status dgm_check_material(dgm_context *context, const dgm_material *material);

static inline bool dgm_same_material(const dgm_material *a, const dgm_material *b) {
  return a->eps_r == b->eps_r && a->mu_r == b->mu_r && a->sigma == b->sigma;
}

#endif
