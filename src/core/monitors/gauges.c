/* Gauges on a survey of the tetrahedra. In an element they read the lowest orthogonal polynomials
 * of E and the mean of H, and on an absorbing face those of both. A jump is all in the highest
 * polynomials, so it is read along a random pattern, whose square is right on average. */
#include "core/monitors/gauges.h"

#include <lapacke.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/numbers.h"
#include "core/physics/survey.h"
#include "core/scheme/scalar.h"

enum {
  SURVEYED_ELEMENTS = 512, /* Fewer elements get more channels each. */
  SEED = 2,
  RANDOM_PATTERNS = 64,
  NO_FAR_SIDE = -1,
};

typedef struct dgm_volume_gauge {
  double axes[3][3]; /* From covariant to Cartesian components, times the root of the volume. */
  double scale[2];   /* The roots of eps and mu. */
} volume_gauge;

/* Two channels: one component of the jump in E and in H. */
typedef struct dgm_face_gauge {
  int32_t sides[2]; /* Own and far: 4 * the place among the slots + the face. */
  int pattern;
  double direction[2]; /* The weights of the trace's two components. */
  double scale[2];     /* The roots of the penalties. */
} face_gauge;

/* Rows that take Bernstein coefficients to orthonormal ones, by rising degree: the eigenvectors of
 * a Bernstein mass matrix are the orthogonal polynomials, and its eigenvalues fall with degree. */
static dgm_status orthogonalise(dgm_context *context, int n, const double *mass, double *rows) {
  double values[DGM_MAX_NODES];
  for (int i = 0; i < n * n; i++) rows[i] = -mass[i];
  if (LAPACKE_dsyev(LAPACK_COL_MAJOR, 'V', 'U', n, rows, n, values) != 0)
    return dgm_fail(context, DGM_ERR_NUMERICS, "LAPACK could not diagonalise a mass matrix");
  for (int i = 0; i < n * n; i++) rows[i] *= sqrt(-values[i / n]);
  return DGM_OK;
}

/* The face's orthonormal rows are followed by sums of them with random signs. */
static dgm_status make_patterns(dgm_gauges *g) {
  dgm_context *context = g->solver->context;
  const dgm_reference *reference = g->solver->discretisation.reference;
  const int64_t n = reference->nodes, m = reference->face_nodes;
  DGM_TRY(DGM_NEW(context, g->volume_patterns, n * n));
  DGM_TRY(DGM_NEW(context, g->face_patterns, (m + RANDOM_PATTERNS) * m));
  DGM_TRY(orthogonalise(context, (int)n, reference->mass, g->volume_patterns));
  DGM_TRY(orthogonalise(context, (int)m, reference->face_mass, g->face_patterns));
  for (int64_t pattern = m; pattern < m + RANDOM_PATTERNS; pattern++)
    for (int64_t row = 0; row < m; row++) {
      const double sign = copysign(1, dgm_noise((uint64_t)(pattern * m + row)));
      for (int i = 0; i < m; i++)
        g->face_patterns[pattern * m + i] += sign * g->face_patterns[row * m + i];
    }
  return DGM_OK;
}

static const dgm_medium *medium_in(const dgm_gauges *g, int32_t slot) {
  const dgm_system *system = &g->solver->discretisation.system;
  return &system->media[system->medium_of[slot]];
}

static void add_volume(dgm_gauges *g, dgm_pick pick) {
  const dgm_discretisation *d = &g->solver->discretisation;
  const dgm_tet tet = dgm_tet_of(d->problem->mesh, pick.element);
  const int32_t slot = d->slot_of[pick.element];
  const dgm_medium *medium = medium_in(g, slot);
  volume_gauge *gauge = &g->volumes[g->volume_count++];
  for (int x = 0; x < 3; x++)
    for (int c = 0; c < 3; c++)
      gauge->axes[x][c] = tet.duals[c][x] * sqrt(pick.weight * fabs(tet.det) / d->metres);
  for (int k = 0; k < 2; k++) gauge->scale[k] = 1 / sqrt(fabs(medium->response[k]));
  for (int i = 0; i < 3 * g->volume_modes; i++)
    g->channels[g->count++] =
        (dgm_channel){.field = medium->response[0], .stored = 1, .absorbed = medium->loss[0]};
  g->count += 3; /* The mean of H, which only helps to tell modes apart. */
  g->slots[g->slot_count++] = slot;
}

/* Where the far side of a link is among the slots, which gain it if need be. */
static int32_t far_side(dgm_gauges *g, uint32_t link) {
  const int32_t slot = (int32_t)(link / 4);
  int32_t place = 0;
  while (place < g->slot_count && g->slots[place] != slot) place++;
  if (place == g->slot_count) g->slots[g->slot_count++] = slot;
  return 4 * place + (int32_t)(link % 4);
}

/* `along` weights two orthonormal directions in the face. */
static void add_face_gauge(dgm_gauges *g, const int32_t sides[2], int pattern,
                           const double along[2], double weight, dgm_channel channel) {
  const int32_t slot = g->slots[sides[0] / 4];
  const int face = sides[0] % 4;
  double metric[3];
  dgm_face_metric(face, g->solver->discretisation.system.metrics[slot], metric);
  const double length = sqrt(fabs(metric[2]));
  const double *penalty = medium_in(g, slot)->faces[face].penalty;
  g->faces[g->face_count++] =
      (face_gauge){.sides = {sides[0], sides[1]},
                   .pattern = pattern,
                   .direction = {along[0] * length,
                                 along[1] / length - along[0] * length * metric[1] / metric[2]},
                   .scale = {sqrt(weight * fabs(penalty[1])), sqrt(weight * fabs(penalty[0]))}};
  for (int k = 0; k < 2; k++) g->channels[g->count++] = channel;
}

static void add_absorber(dgm_gauges *g, const int32_t sides[2], double weight) {
  for (int mode = 0; mode < g->face_modes; mode++)
    for (int k = 0; k < 2; k++)
      add_face_gauge(g, sides, mode, (const double[2]){1 - k, k}, weight,
                     (dgm_channel){.absorbed = 1});
}

static int jump_readings(int32_t elements) { return (int)dgm_max(1, SURVEYED_ELEMENTS / elements); }

static void add_jump(dgm_gauges *g, const int32_t sides[2], double weight) {
  const int readings = jump_readings(g->volume_count);
  for (int i = 0; i < readings; i++) {
    const uint64_t random = dgm_mix((uint64_t)g->face_count);
    const int pattern =
        g->solver->discretisation.reference->face_nodes + (int)(random / 2 % RANDOM_PATTERNS);
    add_face_gauge(g, sides, pattern, (const double[2]){1, random % 2 ? 1 : -1}, weight / readings,
                   (dgm_channel){.damped = 1});
  }
}

/* A complete survey reads each interior face once. Any other reads one of an element's four, as
 * each costs a neighbour, and counts half of it. */
static void add_faces(dgm_gauges *g, int32_t place, dgm_pick pick) {
  const dgm_discretisation *d = &g->solver->discretisation;
  const dgm_tet tet = dgm_tet_of(d->problem->mesh, pick.element);
  const int32_t slot = g->slots[place];
  for (int f = 0; f < 4; f++) {
    const int boundary = d->assignment.boundary_of[pick.element][tet.vertices[f]];
    const uint32_t link = d->system.links[slot][f];
    int32_t sides[2] = {4 * place + f, NO_FAR_SIDE};
    if (boundary == DGM_BOUNDARY_ABSORBING) {
      add_absorber(g, sides, pick.weight);
    } else if (boundary != DGM_BOUNDARY_NONE) {
      add_jump(g, sides, pick.weight);
    } else if (g->is_complete ? (int32_t)(link / 4) > slot : f == place % 4) {
      sides[1] = far_side(g, link);
      add_jump(g, sides, g->is_complete ? 1 : 2 * pick.weight);
    }
  }
}

static dgm_status place_on(dgm_gauges *g, const dgm_survey *survey) {
  dgm_context *context = g->solver->context;
  const dgm_discretisation *d = &g->solver->discretisation;
  const int64_t n = survey->count;
  g->is_complete = n == d->problem->mesh->element_count;
  int degree = 1;
  while (degree < d->reference->order &&
         n * dgm_tet_nodes(degree + 1) <= (int64_t)SURVEYED_ELEMENTS * dgm_tet_nodes(1))
    degree++;
  g->volume_modes = dgm_tet_nodes(degree);
  g->face_modes = dgm_triangle_nodes(degree);
  const int64_t most_faces = 4 * n * dgm_max(2 * (int64_t)g->face_modes, jump_readings((int32_t)n));
  DGM_TRY(DGM_NEW(context, g->slots, 2 * n));
  DGM_TRY(DGM_NEW(context, g->volumes, n));
  DGM_TRY(DGM_NEW(context, g->faces, most_faces));
  DGM_TRY(DGM_NEW(context, g->channels, 3 * n * (g->volume_modes + 1) + 2 * most_faces));
  for (int32_t i = 0; i < n; i++) add_volume(g, survey->picks[i]);
  for (int32_t i = 0; i < n; i++) add_faces(g, i, survey->picks[i]);
  return DGM_NEW(context, g->values, g->slot_count * dgm_system_slot_values(&d->system));
}

dgm_status dgm_gauges_place(dgm_solver *solver, dgm_gauges *gauges) {
  const dgm_discretisation *d = &solver->discretisation;
  *gauges = (dgm_gauges){.solver = solver};
  DGM_TRY(make_patterns(gauges));
  dgm_survey survey;
  dgm_status status = dgm_survey_elements(d->problem, &d->assignment, d->element_of,
                                          SURVEYED_ELEMENTS, SEED, &survey);
  if (status == DGM_OK) status = place_on(gauges, &survey);
  free(survey.picks);
  return status;
}

void dgm_gauges_free(dgm_gauges *gauges) {
  free(gauges->channels);
  free(gauges->slots);
  free(gauges->values);
  free(gauges->volumes);
  free(gauges->faces);
  free(gauges->volume_patterns);
  free(gauges->face_patterns);
  *gauges = (dgm_gauges){0};
}

/* Returns the end of the readings. */
static double *read_volume(const dgm_gauges *g, int64_t place, double *readings) {
  const int64_t n = g->solver->discretisation.reference->nodes;
  const volume_gauge *gauge = &g->volumes[place];
  const dgm_pair *u = (const dgm_pair *)g->values + 3 * n * place;
  double *mean_h = readings + 3 * g->volume_modes;
  for (int mode = 0; mode < g->volume_modes; mode++) {
    const double *pattern = g->volume_patterns + mode * n;
    dgm_pair sum[3] = {0};
    for (int i = 0; i < n; i++)
      for (int c = 0; c < 3; c++) sum[c] += pattern[i] * u[c * n + i];
    for (int x = 0; x < 3; x++) {
      const double *axis = gauge->axes[x];
      const dgm_pair field = axis[0] * sum[0] + axis[1] * sum[1] + axis[2] * sum[2];
      readings[3 * mode + x] = gauge->scale[0] * field[0];
      if (mode == 0) mean_h[x] = gauge->scale[1] * field[1];
    }
  }
  return mean_h + 3;
}

static dgm_pair read_trace(const dgm_gauges *g, const face_gauge *gauge, int32_t side) {
  if (side == NO_FAR_SIDE) return (dgm_pair){0, 0};
  const dgm_reference *reference = g->solver->discretisation.reference;
  const int64_t n = reference->nodes, m = reference->face_nodes;
  const int face = side % 4;
  const dgm_pair *u = (const dgm_pair *)g->values + 3 * n * (side / 4);
  const double *pattern = g->face_patterns + gauge->pattern * m;
  dgm_pair sum[3] = {0}, trace = {0, 0};
  for (int i = 0; i < m; i++)
    for (int c = 0; c < 3; c++) sum[c] += pattern[i] * u[c * n + reference->on_face[face][i]];
  for (int edge = 0; edge < 2; edge++) {
    const dgm_pair component = sum[dgm_trace_component(face, edge)];
    trace += gauge->direction[edge] * (face == 0 ? component - sum[0] : component);
  }
  return trace;
}

dgm_status dgm_gauges_read(dgm_gauges *gauges, double *readings) {
  const dgm_solver *solver = gauges->solver;
  const int64_t values = dgm_system_slot_values(&solver->discretisation.system);
  const int64_t chunk = DGM_TRANSFER_VALUES / values;
  for (int64_t done = 0; done < gauges->slot_count; done += chunk)
    DGM_TRY(solver->mesh_ops->gather(solver->engine, (int)dgm_min(chunk, gauges->slot_count - done),
                                     gauges->slots + done, gauges->values + done * values));
  for (int32_t i = 0; i < gauges->volume_count; i++) readings = read_volume(gauges, i, readings);
  for (int32_t i = 0; i < gauges->face_count; i++) {
    const face_gauge *gauge = &gauges->faces[i];
    const dgm_pair jump =
        read_trace(gauges, gauge, gauge->sides[1]) - read_trace(gauges, gauge, gauge->sides[0]);
    for (int k = 0; k < 2; k++) *readings++ = gauge->scale[k] * jump[k];
  }
  return DGM_OK;
}

double dgm_gauges_distance(const dgm_gauges *gauges, const double *readings, const double *from) {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int64_t c = 0; c < gauges->count; c++) {
    const double difference = readings[c] - (from ? from[c] : 0);
    sum += difference * difference;
  }
  return sqrt(sum);
}
