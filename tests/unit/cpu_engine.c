/* The CPU engine against dense matrices, on random tables that belong to no mesh. */
#include <float.h>

#include "core/base/numbers.h"
#include "core/scheme/scalar.h"
#include "cpu/cpu.h"
#include "support/check.h"

enum { MEDIA = 5, SIGNALS = 2, TERMS = 4, PROBES = 3, ROWS = 2, FEW = 19 };

/* Two groups, neither of which fills its last block, and a run of ghosts. */
typedef struct fixture {
  dgm_context *context;
  dgm_reference *reference;
  dgm_system system;
  dgm_group groups[2];
  dgm_medium media[MEDIA];
  dgm_source_term terms[TERMS];
  int32_t probe_slots[PROBES];
  double amplitudes[DGM_STAGES * ROWS][SIGNALS];
  int count;      /* Of elements. */
  int32_t *slots; /* Theirs. */
  int64_t values; /* In a slot. */
  double *start;  /* [element][values] */
  uint64_t seed;
} fixture;

static double noise(fixture *f) { return dgm_noise(f->seed++); }
static int pick(fixture *f, int count) { return (int)(dgm_mix(f->seed++) % count); }

static double *noise_array(fixture *f, int64_t count) {
  double *values = test_calloc(count, sizeof *values);
  for (int64_t i = 0; i < count; i++) values[i] = noise(f);
  return values;
}

static void fill_slots(fixture *f) {
  dgm_system *s = &f->system;
  s->links = test_calloc(s->slot_count, sizeof *s->links);
  s->metrics = test_calloc(s->slot_count, sizeof *s->metrics);
  s->medium_of = test_calloc(s->slot_count, sizeof *s->medium_of);
  for (int slot = 0; slot < s->slot_count; slot++) {
    const double sign = pick(f, 2) ? 1 : -1; /* Elements come in both orientations. */
    for (int i = 0; i < 6; i++)
      s->metrics[slot][i] = sign * ((i == 0 || i == 3 || i == 5) + noise(f) / 4);
    for (int face = 0; face < 4; face++) s->links[slot][face] = dgm_system_wall(s);
    s->medium_of[slot] = pick(f, MEDIA);
  }
  f->slots = test_calloc(f->count, sizeof *f->slots);
  for (int i = 0; i < f->count; i++) f->slots[i] = i < FEW ? i : f->groups[1].first + i - FEW;
  for (int i = 0; i < f->count; i++)
    for (int face = 0; face < 4; face++)
      if (pick(f, 8)) s->links[f->slots[i]][face] = 4 * f->slots[pick(f, f->count)] + pick(f, 4);
}

static void fill_media(fixture *f) {
  for (dgm_medium *m = f->media; m < f->media + MEDIA; m++) {
    *m = (dgm_medium){.response = {1 + noise(f) / 2, -1 + noise(f) / 2}, .loss = {1 + noise(f), 0}};
    for (int i = 0; i < 8; i++) {
      m->faces[i / 2].central[i % 2] = noise(f);
      m->faces[i / 2].penalty[i % 2] = noise(f);
    }
  }
}

static void set_up(fixture *f, int order, int count, int ghosts) {
  *f = (fixture){.count = count, .seed = (uint64_t)order << 32};
  assert_int_equal(dgm_context_create(&f->context), DGM_OK);
  assert_ok(f->context, dgm_reference_create(f->context, order, &f->reference));
  f->groups[0] = (dgm_group){.first = 0, .count = FEW};
  f->groups[1] = (dgm_group){.first = DGM_SLOT_ALIGNMENT, .count = count - FEW};
  f->system = (dgm_system){
      .reference = f->reference,
      .group_count = 2,
      .groups = f->groups,
      .slot_count = dgm_system_slots_with_ghosts(DGM_SLOT_ALIGNMENT + count - FEW + ghosts),
      .medium_count = MEDIA,
      .media = f->media,
      .signal_count = SIGNALS,
      .term_count = TERMS,
      .terms = f->terms,
      .probe_count = PROBES,
      .probe_slots = f->probe_slots};
  f->values = dgm_system_slot_values(&f->system);
  fill_slots(f);
  fill_media(f);
  const int driven[TERMS] = {0, 7, 7, count - 1};
  for (int t = 0; t < TERMS; t++) f->terms[t] = (dgm_source_term){f->slots[driven[t]], t % SIGNALS};
  for (int p = 0; p < PROBES; p++) f->probe_slots[p] = pick(f, FEW);
  for (int i = 0; i < DGM_STAGES * ROWS * SIGNALS; i++)
    f->amplitudes[i / SIGNALS][i % SIGNALS] = noise(f);
  f->system.term_rates = noise_array(f, TERMS * f->values);
  f->system.probe_weights = noise_array(f, (int64_t)PROBES * f->reference->nodes);
  f->start = noise_array(f, count * f->values);
  for (int64_t i = 0; i < count * f->values; i++) f->start[i] = (float)f->start[i];
}

static void tear_down(fixture *f) {
  test_free(f->system.links);
  test_free(f->system.metrics);
  test_free(f->system.medium_of);
  test_free(f->system.term_rates);
  test_free(f->system.probe_weights);
  test_free(f->slots);
  test_free(f->start);
  dgm_reference_destroy(f->reference);
  dgm_context_destroy(f->context);
}

/* A coefficient of a vector that holds the elements only; the ghosts are zero. */
static dgm_pair *coefficient(const fixture *f, const double *vector, int64_t slot, int c,
                             int node) {
  const int64_t element = slot < FEW ? slot : slot - f->groups[1].first + FEW;
  return (dgm_pair *)(vector + element * f->values) + (int64_t)c * f->reference->nodes + node;
}

static dgm_pair trace(const fixture *f, const double *vector, uint32_t link, int edge, int node) {
  const int slot = (int)(link / 4), face = (int)(link % 4), at = f->reference->on_face[face][node];
  if (slot == f->system.slot_count - 1) return (dgm_pair){0};
  const dgm_pair along = *coefficient(f, vector, slot, dgm_trace_component(face, edge), at);
  return face == 0 ? along - *coefficient(f, vector, slot, 0, at) : along;
}

static void add_curl(const fixture *f, const double *in, int slot, dgm_pair (*k)[3]) {
  const dgm_reference *r = f->reference;
  for (int j = 0; j < r->curl_nodes; j++) {
    dgm_pair u[4][3], curl[3];
    for (int i = 0; i < 12; i++)
      u[i / 3][i % 3] = *coefficient(f, in, slot, i % 3, r->raised[j][i / 3]);
    dgm_curl((const dgm_pair(*)[3])u, curl);
    for (int i = 0; i < r->nodes; i++)
      for (int c = 0; c < 3; c++) k[i][c] += r->elevation[i * r->curl_nodes + j] * curl[c];
  }
}

static void add_face(const fixture *f, const double *in, int slot, int face, dgm_pair (*k)[3]) {
  const dgm_reference *r = f->reference;
  const dgm_medium *medium = &f->media[f->system.medium_of[slot]];
  double metric[3];
  dgm_face_metric(face, f->system.metrics[slot], metric);
  for (int j = 0; j < r->face_nodes; j++) {
    dgm_pair jump[2], flux[2];
    for (int e = 0; e < 2; e++)
      jump[e] =
          trace(f, in, f->system.links[slot][face], e, j) - trace(f, in, 4 * slot + face, e, j);
    dgm_flux(jump, metric, *(const dgm_pair *)medium->faces[face].central,
             *(const dgm_pair *)medium->faces[face].penalty, flux);
    for (int i = 0; i < r->nodes; i++) {
      const double lift = r->lift[(face * r->nodes + i) * r->face_nodes + j];
      for (int e = 0; e < 2; e++) k[i][dgm_trace_component(face, e)] += lift * flux[e];
      if (face == 0) k[i][0] += lift * dgm_slanted_flux(flux);
    }
  }
}

static void dense_stage(const fixture *f, const dgm_stage *stage, const double *in, double *out) {
  for (int element = 0; element < f->count; element++) {
    const int slot = f->slots[element];
    const dgm_medium *medium = &f->media[f->system.medium_of[slot]];
    dgm_pair k[DGM_MAX_NODES][3] = {0};
    add_curl(f, in, slot, k);
    for (int face = 0; face < 4; face++) add_face(f, in, slot, face, k);
    for (int i = 0; i < f->reference->nodes; i++) {
      dgm_pair rate[3];
      dgm_rate(k[i], f->system.metrics[slot], *(const dgm_pair *)medium->response, rate);
      for (int c = 0; c < 3; c++)
        *coefficient(f, out, slot, c, i) =
            stage->keep * *coefficient(f, f->start, slot, c, i) +
            stage->scale *
                (rate[c] - *(const dgm_pair *)medium->loss * *coefficient(f, in, slot, c, i));
    }
  }
  for (int t = 0; t < TERMS && stage->amplitude_row != DGM_NO_SOURCES; t++) {
    double *to = (double *)coefficient(f, out, f->terms[t].slot, 0, 0);
    for (int i = 0; i < f->values; i++)
      to[i] += f->amplitudes[stage->amplitude_row][f->terms[t].signal] *
               f->system.term_rates[t * f->values + i];
  }
}

static double dense_energy(const fixture *f) {
  const dgm_reference *r = f->reference;
  double energy = 0;
  for (int element = 0; element < f->count; element++) {
    const int slot = f->slots[element];
    const double *response = f->media[f->system.medium_of[slot]].response;
    for (int i = 0; i < r->nodes; i++) {
      dgm_pair u[3], v[3] = {0};
      for (int c = 0; c < 3; c++) {
        const dgm_pair *component = coefficient(f, f->start, slot, c, 0);
        u[c] = component[i];
        for (int j = 0; j < r->nodes; j++) v[c] += r->mass[i * r->nodes + j] * component[j];
      }
      const dgm_pair product = dgm_energy_product(u, v, f->system.metrics[slot]);
      energy += product[0] / (2 * fabs(response[0])) + product[1] / (2 * fabs(response[1]));
    }
  }
  return energy;
}

static dgm_engine *start_engine(fixture *f, const dgm_instruction_set *set, dgm_precision precision,
                                int threads) {
  dgm_plan plan = {.precision = precision, .threads = threads, .buffered_steps = ROWS};
  dgm_engine *engine;
  assert_ok(f->context, dgm_cpu_mesh_ops()->plan(f->context, &f->system, &plan));
  assert_ok(f->context, dgm_cpu_create(f->context, set, &f->system, &plan, &engine));
  assert_int_equal(engine->bytes, plan.planned_bytes);
  assert_ok(f->context, engine->ops->set_amplitudes(engine, 0, DGM_STAGES * plan.buffered_steps,
                                                    f->amplitudes[0]));
  assert_ok(f->context, dgm_cpu_mesh_ops()->scatter(engine, f->count, f->slots, f->start));
  return engine;
}

static const dgm_stage stages[2] = {{DGM_STATE, 0.7, 0.02, 5}, {DGM_SCRATCH, -0.4, 0.03, 2}};

/* Takes both stages and ends the engine. The caller frees the state. */
static double *finish_engine(const fixture *f, dgm_engine *engine) {
  double *state = test_calloc(f->count * f->values, sizeof *state);
  for (int s = 0; s < 2; s++) assert_ok(f->context, engine->ops->stage(engine, &stages[s]));
  assert_ok(f->context, dgm_cpu_mesh_ops()->gather(engine, f->count, f->slots, state));
  engine->ops->destroy(engine);
  return state;
}

static void check_stages(int order, int count, int ghosts) {
  fixture f;
  set_up(&f, order, count, ghosts);
  const int64_t total = f.count * f.values;
  double *scratch = noise_array(&f, total), *wanted = noise_array(&f, total);
  dense_stage(&f, &stages[0], f.start, scratch);
  dense_stage(&f, &stages[1], scratch, wanted);
  for (int i = 0; dgm_cpu_instruction_set(i / 2); i++) {
    const dgm_precision precision = i % 2 ? DGM_SINGLE : DGM_DOUBLE;
    double *found =
        finish_engine(&f, start_engine(&f, dgm_cpu_instruction_set(i / 2), precision, 1));
    double error = 0, size = 0;
    for (int64_t at = 0; at < total; at++) {
      error += (found[at] - wanted[at]) * (found[at] - wanted[at]);
      size += wanted[at] * wanted[at];
    }
    /* Round-off, which the alternating signs in the lift magnify at high orders. */
    assert_below(sqrt(error / size), 100 * (precision == DGM_SINGLE ? FLT_EPSILON : DBL_EPSILON));
    test_free(found);
  }
  test_free(scratch);
  test_free(wanted);
  tear_down(&f);
}

static void stages_equal_the_dense_operators(void **state) {
  (void)state;
  for (int order = 1; order <= DGM_MAX_ORDER; order++) check_stages(order, FEW + 11, 0);
}

static void vectors_beyond_the_cache_step_alike(void **state) {
  (void)state;
  check_stages(2, 1500, 100000); /* The ghosts bring it to 50 MB in single precision. */
}

static void the_energy_is_the_mass_norm_in_double_precision(void **state) {
  (void)state;
  for (int order = 1; order <= DGM_MAX_ORDER; order++) {
    fixture f;
    set_up(&f, order, order < 3 ? 300 : FEW + 2, 0);
    const double wanted = dense_energy(&f);
    for (int i = 0; dgm_cpu_instruction_set(i / 2); i++) {
      dgm_engine *engine =
          start_engine(&f, dgm_cpu_instruction_set(i / 2), i % 2 ? DGM_SINGLE : DGM_DOUBLE, 1);
      double energy;
      assert_ok(f.context, engine->ops->energy(engine, &energy));
      assert_near(energy / wanted, 1, 1e-13); /* The fields are exact as floats. */
      engine->ops->destroy(engine);
    }
    tear_down(&f);
  }
}

static void probes_weigh_the_coefficients_of_their_slot(void **state) {
  (void)state;
  fixture f;
  set_up(&f, 3, FEW + 1, 0);
  for (int i = 0; dgm_cpu_instruction_set(i / 2); i++) {
    dgm_engine *engine =
        start_engine(&f, dgm_cpu_instruction_set(i / 2), i % 2 ? DGM_SINGLE : DGM_DOUBLE, 1);
    double row[PROBES * 6];
    assert_ok(f.context, engine->ops->sample(engine, 1));
    assert_ok(f.context, engine->ops->read_samples(engine, 1, 1, row));
    for (int k = 0; k < PROBES * 6; k++) {
      double wanted = 0;
      for (int node = 0; node < f.reference->nodes; node++)
        wanted += f.system.probe_weights[k / 6 * f.reference->nodes + node] *
                  (*coefficient(&f, f.start, f.probe_slots[k / 6], k % 6 / 2, node))[k % 2];
      assert_near(row[k], wanted, 1e-14); /* Round-off in twenty terms below 1. */
    }
    engine->ops->destroy(engine);
  }
  tear_down(&f);
}

static void the_thread_count_changes_no_bit(void **state) {
  (void)state;
  fixture f;
  set_up(&f, 2, 4000, 0);
  double energies[2], *states[2];
  for (int i = 0; i < 2; i++) {
    dgm_engine *engine = start_engine(&f, dgm_cpu_instruction_set(0), DGM_DOUBLE, 1 + 2 * i);
    assert_ok(f.context, engine->ops->energy(engine, &energies[i]));
    engine->ops->destroy(engine);
    states[i] =
        finish_engine(&f, start_engine(&f, dgm_cpu_instruction_set(0), DGM_DOUBLE, 1 + 2 * i));
  }
  assert_near(energies[1], energies[0], 0);
  assert_memory_equal(states[0], states[1], f.count * f.values * sizeof(double));
  test_free(states[0]);
  test_free(states[1]);
  tear_down(&f);
}

static void denormals_are_flushed_but_not_for_the_caller(void **state) {
  (void)state;
  fixture f;
  set_up(&f, 1, FEW + 1, 0);
  f.system.term_count = 0;
  for (int64_t i = 0; i < f.count * f.values; i++) f.start[i] = DBL_MIN / 4;
  double *found = finish_engine(&f, start_engine(&f, dgm_cpu_instruction_set(0), DGM_DOUBLE, 1));
  volatile double least = DBL_MIN;
  assert_true(least / 4 > 0);
#if defined(__x86_64__) || defined(__aarch64__)
  for (int64_t i = 0; i < f.count * f.values; i++) assert_true(found[i] == 0);
#endif
  test_free(found);
  tear_down(&f);
}

static void plans_that_cannot_run_are_refused(void **state) {
  (void)state;
  fixture f;
  set_up(&f, DGM_MAX_ORDER, FEW + 1, 0);
  const dgm_mesh_ops *ops = dgm_cpu_mesh_ops();
  dgm_plan plan = {.kernel = DGM_KERNEL_CUBLAS, .threads = 1, .buffered_steps = 1};
  assert_fails(f.context, ops->plan(f.context, &f.system, &plan), DGM_ERR_INPUT, "only on a GPU");
  plan.kernel = DGM_KERNEL_AUTO;
  f.system.slot_count = 1 << 30;
  assert_ok(f.context, ops->plan(f.context, &f.system, &plan));
  assert_true(plan.planned_bytes > ((int64_t)1 << 30) * f.values * 16);
  dgm_engine *engine;
  assert_fails(f.context, ops->create(f.context, &f.system, &plan, &engine), DGM_ERR_MEMORY,
               "is available");
  assert_null(engine);
  tear_down(&f);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(stages_equal_the_dense_operators),
      cmocka_unit_test(vectors_beyond_the_cache_step_alike),
      cmocka_unit_test(the_energy_is_the_mass_norm_in_double_precision),
      cmocka_unit_test(probes_weigh_the_coefficients_of_their_slot),
      cmocka_unit_test(the_thread_count_changes_no_bit),
      cmocka_unit_test(denormals_are_flushed_but_not_for_the_caller),
      cmocka_unit_test(plans_that_cannot_run_are_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
