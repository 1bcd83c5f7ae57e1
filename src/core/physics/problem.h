/* The problem as the user stated it, and the same resolved for each element and face. */
#ifndef DGM_PHYSICS_PROBLEM_H
#define DGM_PHYSICS_PROBLEM_H

#include "core/mesh/mesh.h"
#include "dgmaxwell/problem.h"

/* A named point, and the element that holds it. */
typedef struct dgm_site {
  char *name;
  double at[3];
  int32_t element;
} dgm_site;

typedef struct dgm_dipole {
  dgm_site site;
  double direction[3];   /* Of unit length. */
  dgm_waveform waveform; /* Owns its table. */
} dgm_dipole;

struct dgm_problem {
  dgm_context *context;
  dgm_mesh *mesh;
  int order;
  double band[2];  /* Zeros if not given. */
  double end_time; /* Zero if not given. */
  bool wants_resonances;
  int dipole_count, probe_count;
  dgm_dipole *dipoles;
  dgm_site *probes;
};

enum { DGM_MAX_FACES = 6 };

/* What fills each element and bounds each face. */
typedef struct dgm_assignment {
  int32_t material_count;
  dgm_material *materials;
  int32_t *material_of;                  /* [element] */
  uint8_t (*boundary_of)[DGM_MAX_FACES]; /* [element][face]: a dgm_boundary, alike on both sides. */
} dgm_assignment;

/* Fails if anything is left uncovered. Release the result with dgm_assignment_free() either way. */
dgm_status dgm_problem_assign(const dgm_problem *problem, dgm_assignment *assignment);
void dgm_assignment_free(dgm_assignment *assignment);

#endif
