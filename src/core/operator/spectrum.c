#include "core/operator/spectrum.h"

#include <float.h>
#include <stdlib.h>

#include "core/stepping/plan.h"

enum { GUESSING_ROUNDS = 4, PIECE = DGM_MAX_ELEMENT_SIZE };

typedef struct trial {
  const dgm_operator *op;
  const dgm_operator_ops *ops;
  dgm_engine *engine;
  double *values;  /* [PIECE] */
  double *squares; /* [element] */
} trial;

static dgm_status fill_with_noise(const trial *t) {
  const int64_t unknowns = dgm_operator_unknowns(t->op);
  for (int64_t first = 0; first < unknowns; first += PIECE) {
    const int32_t count = (int32_t)dgm_min(PIECE, unknowns - first);
    for (int32_t i = 0; i < count; i++) t->values[i] = dgm_noise(first + i);
    DGM_TRY(t->ops->set(t->engine, (int32_t)first, count, t->values));
  }
  return DGM_OK;
}

/* Where unknowns differ in their units, the largest entry is far above the radius. A few short
 * rounds get near enough for long ones to stay within the range of single precision. */
static dgm_status guess_radius(const trial *t, double *radius) {
  dgm_engine *engine = t->engine;
  *radius = 0;
  for (int64_t i = 0; i < t->op->scales.count; i++) *radius = fmax(*radius, t->op->scales.items[i]);
  if (*radius <= DBL_MIN) *radius = 0;
  double before, after;
  DGM_TRY(engine->ops->energy(engine, &before));
  for (int round = 0; *radius > 0 && round < GUESSING_ROUNDS; round++) {
    const double restoring = pow(before, -0.25);
    for (int k = 0; k < 2; k++) {
      const dgm_stage stage = {k ? DGM_SCRATCH : DGM_STATE, 0, restoring / *radius, DGM_NO_SOURCES};
      DGM_TRY(engine->ops->stage(engine, &stage));
    }
    DGM_TRY(engine->ops->energy(engine, &after));
    *radius *= pow(after, 0.25);
    before = after;
  }
  return DGM_OK;
}

static dgm_status add_squares(const trial *t, const dgm_element_set *set, int field) {
  const int size = set->sizes[field];
  const int64_t end = (int64_t)set->first + set->count;
  for (int64_t first = set->first; size > 0 && first < end; first += PIECE / size) {
    const int32_t count = (int32_t)dgm_min(PIECE / size, end - first) * size;
    DGM_TRY(t->ops->get(t->engine, DGM_STATE, dgm_first_unknown(t->op, set, (int32_t)first, field),
                        count, t->values));
    for (int32_t i = 0; i < count; i++) t->squares[first + i / size] += t->values[i] * t->values[i];
  }
  return DGM_OK;
}

/* The iteration ends in the fastest modes, so they live where the state is largest. */
static dgm_status name_limiting_elements(const trial *t, dgm_plan *plan) {
  const dgm_operator *op = t->op;
  for (int64_t s = 0; s < op->sets.count; s++)
    for (int f = 0; f < op->fields; f++) DGM_TRY(add_squares(t, &op->sets.items[s], f));
  for (int i = 0; i < dgm_min(DGM_LIMITING_ELEMENTS, op->element_count); i++) {
    int32_t largest = 0;
    for (int32_t e = 1; e < op->element_count; e++)
      if (t->squares[e] > t->squares[largest]) largest = e;
    plan->limiting_elements[i] = largest + op->base;
    t->squares[largest] = -1;
  }
  return DGM_OK;
}

/* A GPU that is absent or too small must not keep a plan from being made, so the CPU stands in. */
static dgm_status start_engine(trial *t, const dgm_operator_system *system, const dgm_plan *plan) {
  dgm_context *context = t->op->context;
  dgm_plan bare = *plan;
  bare.buffered_steps = 1;
  if (plan->backend == DGM_BACKEND_GPU && !dgm_gpu_obstacle()) {
    t->ops = dgm_gpu_operator_ops();
    DGM_TRY(t->ops->plan(context, system, &bare));
    const dgm_status status = t->ops->create(context, system, &bare, (dgm_loan){0}, &t->engine);
    if (status != DGM_ERR_MEMORY) return status;
  }
  t->ops = dgm_cpu_operator_ops();
  if (plan->backend == DGM_BACKEND_GPU) bare.precision = DGM_DOUBLE; /* Which copies no block. */
  return t->ops->create(context, system, &bare, (dgm_loan){0}, &t->engine);
}

static dgm_status measure(trial *t, const dgm_operator_system *system, dgm_plan *plan,
                          double *radius) {
  DGM_TRY(DGM_NEW(t->op->context, t->values, PIECE));
  DGM_TRY(DGM_NEW(t->op->context, t->squares, t->op->element_count));
  DGM_TRY(start_engine(t, system, plan));
  DGM_TRY(fill_with_noise(t));
  DGM_TRY(guess_radius(t, radius));
  if (*radius == 0) return DGM_OK;
  double seconds;
  DGM_TRY(dgm_iterate_radius(t->engine, radius, &seconds));
  if ((plan->backend == DGM_BACKEND_CPU) == (t->ops == dgm_cpu_operator_ops()))
    plan->seconds_per_step = DGM_STAGES * seconds;
  return name_limiting_elements(t, plan);
}

dgm_status dgm_operator_radius(const dgm_operator_system *system, dgm_plan *plan, double *radius) {
  for (int i = 0; i < DGM_LIMITING_ELEMENTS; i++) plan->limiting_elements[i] = -1;
  trial t = {.op = system->op};
  const dgm_status status = measure(&t, system, plan, radius);
  if (t.engine) t.engine->ops->destroy(t.engine);
  free(t.values);
  free(t.squares);
  return status;
}
