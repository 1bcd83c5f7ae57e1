/* The CPU engine against dense matrices, on random tables that belong to no mesh. */
#include <float.h>
#include <string.h>

#include "core/base/numbers.h"
#include "core/scheme/scalar.h"
#include "cpu/cpu.h"
#include "support/check.h"

enum { MEDIA = 5, SIGNALS = 2, TERMS = 4, PROBES = 6, ROWS = 2, FEW = 10 };

/* Each part has this many ghosts, of which the first is the wall's, and every third has two seams.
 */
enum { GHOSTS = 7, SEAMS = 2 * GHOSTS * DGM_CELL_SHAPES, SEAM_POINTS = 11 };

/* Every shape has FEW curved cells, which do not fill their last block. A vector on the host holds,
 * for each shape in turn, its affine cells, its curved cells and its ghosts. */
typedef struct fixture {
  dgm_context *context;
  dgm_reference *references[DGM_CELL_SHAPES];
  dgm_system system;
  double amplitudes[DGM_STAGES * ROWS][SIGNALS];
  int count;                           /* Of cells of each shape. */
  int32_t *slots;                      /* Theirs. */
  int64_t starts[DGM_CELL_SHAPES + 1]; /* Of each shape in a vector. */
  double *start;
  uint64_t seed;
} fixture;

static double noise(fixture *f) { return dgm_noise(f->seed++); }
static int pick(fixture *f, int count) { return (int)(dgm_mix(f->seed++) % count); }

static double *noise_array(fixture *f, int64_t count) {
  double *values;
  assert_ok(f->context, DGM_NEW(f->context, values, count));
  for (int64_t i = 0; i < count; i++) values[i] = noise(f);
  return values;
}

/* Exact as floats, and in both orientations. */
static void make_metric(int32_t slot, int point, double metric[6]) {
  for (int i = 0; i < 6; i++)
    metric[i] = (slot % 3 ? 1 : -1) *
                ((i == 0 || i == 3 || i == 5) +
                 round(64 * dgm_noise(((uint64_t)slot * 1000 + point) * 6 + i)) / 256);
}

static void make_point_metrics(const dgm_system *system, dgm_shape shape, int32_t slot,
                               double (*metrics)[6]) {
  for (int q = 0; q < system->parts[shape].reference->rule.count; q++)
    make_metric(slot, q + 1, metrics[q]);
}

static int pick_view(fixture *f, const dgm_reference *r, int face) {
  return DGM_VIEWS_PER_FACE * face + pick(f, 2 * r->face_corners[face]);
}

static uint32_t pick_link(fixture *f, const dgm_reference *r, int face) {
  for (;;) {
    const int far_face = pick(f, r->faces), view = pick_view(f, r, far_face);
    const bool is_crossed =
        r->shape == DGM_PRISM && (r->views[view].plus[0] == 2 || r->views[view].minus[0] == 2);
    if (r->face_corners[far_face] == r->face_corners[face] && !is_crossed)
      return dgm_link(r->shape, f->slots[pick(f, f->count)], view);
  }
}

static void fill_part(fixture *f, dgm_part *part) {
  const dgm_reference *r = part->reference;
  for (int i = 0; i < f->count; i++) {
    const int64_t slot = f->slots[i];
    make_metric(f->slots[i], 0, part->metrics[slot]);
    part->medium_of[slot] = pick(f, MEDIA);
    for (int face = 0; face < r->faces; face++) {
      if (pick(f, 8)) part->links[slot * r->faces + face] = pick_link(f, r, face);
      for (int k = 0; k < 3 && part->face_metrics; k++)
        part->face_metrics[slot * r->faces + face][k] = noise(f);
    }
  }
  const int driven[TERMS] = {0, 7, 7, f->count - 1};
  part->term_count = TERMS;
  assert_ok(f->context, DGM_NEW(f->context, part->terms, TERMS));
  for (int t = 0; t < TERMS; t++)
    part->terms[t] = (dgm_source_term){f->slots[driven[t]], t % SIGNALS};
  part->term_rates = noise_array(f, TERMS * dgm_part_slot_values(part));
}

static dgm_coupling pick_coupling(fixture *f) {
  dgm_coupling coupling;
  for (int h = 0; h < 2; h++) {
    coupling.central[h] = noise(f);
    coupling.penalty[h] = noise(f);
  }
  return coupling;
}

static void fill_media(fixture *f) {
  f->system.medium_count = MEDIA;
  assert_ok(f->context, DGM_NEW(f->context, f->system.media, MEDIA));
  for (dgm_medium *m = f->system.media; m < f->system.media + MEDIA; m++) {
    *m = (dgm_medium){.response = {1 + noise(f) / 2, -1 + noise(f) / 2}, .loss = {1 + noise(f), 0}};
    for (int face = 0; face < DGM_MAX_FACES; face++) m->faces[face] = pick_coupling(f);
  }
}

static void add_seam(fixture *f, dgm_shape shape, int32_t slot, int face) {
  const dgm_shape far_shape = pick(f, DGM_CELL_SHAPES);
  const dgm_reference *far = f->references[far_shape];
  dgm_seam *seam = &f->system.seams[f->system.seam_count++];
  *seam = (dgm_seam){.own = {slot, shape, pick_view(f, f->references[shape], face)},
                     .points = SEAM_POINTS};
  seam->far.slot = f->slots[pick(f, f->count)];
  seam->far.shape = far_shape;
  seam->far.view = pick_view(f, far, pick(f, far->faces));
  /* Seams with the same sizes share their matrices, and half of all have one metric throughout. */
  seam->own_values = dgm_side_nodes(&f->system, seam->own);
  seam->far_values = dgm_side_nodes(&f->system, seam->far) + 1;
  seam->projection = seam->own_values + 2;
  seam->metrics = pick(f, 2) ? 0 : 3 * SEAM_POINTS;
  seam->coupling = pick_coupling(f);
  for (int i = 0; i < 6; i++) seam->turns[i / 3][i % 3] = noise(f) / SEAM_POINTS;
}

static void fill_seams(fixture *f) {
  dgm_system *s = &f->system;
  assert_ok(f->context, DGM_NEW(f->context, s->ghosts, SEAMS));
  assert_ok(f->context, DGM_NEW(f->context, s->seams, SEAMS));
  s->seam_values = noise_array(f, SEAM_POINTS * (2L * DGM_MAX_FACE_NODES));
  for (int i = 3; i < 3 * SEAM_POINTS; i++) s->seam_values[i] = s->seam_values[i - 3];
  for (int shape = 0; shape < DGM_CELL_SHAPES; shape++) {
    const dgm_part *part = &s->parts[shape];
    for (int g = 1; g < GHOSTS; g++) {
      const int slot = f->slots[pick(f, f->count)], faces = part->reference->faces,
                face = g % faces;
      const dgm_ghost ghost = {part->slot_count + g, s->seam_count, g % 3 ? 1 : 2};
      for (int k = 0; k < ghost.seam_count; k++) add_seam(f, shape, slot, face);
      s->ghosts[s->ghost_count++] = ghost;
      part->links[slot * faces + face] = dgm_link(shape, ghost.slot, DGM_VIEWS_PER_FACE * face);
    }
  }
}

static void set_up(fixture *f, int order, int affine) {
  *f = (fixture){.system = {.order = order,
                            .point_metrics = make_point_metrics,
                            .signal_count = SIGNALS,
                            .probe_count = PROBES},
                 .count = affine + FEW,
                 .seed = (uint64_t)order << 32};
  dgm_system *s = &f->system;
  assert_int_equal(dgm_context_create(&f->context), DGM_OK);
  f->slots = test_calloc(f->count, sizeof *f->slots);
  for (int i = 0; i < f->count; i++)
    f->slots[i] = i < affine ? i : (int32_t)dgm_round_up(affine, DGM_SLOT_ALIGNMENT) + i - affine;
  for (int shape = 0; shape < DGM_CELL_SHAPES; shape++) {
    assert_ok(f->context, dgm_reference_create(f->context, shape, order, &f->references[shape]));
    dgm_part *part = &s->parts[shape];
    *part = (dgm_part){.reference = f->references[shape],
                       .groups = {[DGM_AFFINE].count = affine, [DGM_CURVED].count = FEW}};
    assert_ok(f->context, dgm_part_allocate(f->context, part));
    fill_part(f, part);
    f->starts[shape + 1] = f->starts[shape] + (f->count + GHOSTS) * dgm_part_slot_values(part);
  }
  fill_media(f);
  fill_seams(f);
  s->most_nodes = f->references[DGM_HEX]->nodes;
  assert_ok(f->context, DGM_NEW(f->context, s->probes, PROBES));
  for (int p = 0; p < PROBES; p++)
    s->probes[p] = (dgm_probe){p % DGM_CELL_SHAPES, f->slots[pick(f, f->count)]};
  s->probe_weights = noise_array(f, (int64_t)PROBES * s->most_nodes);
  for (int i = 0; i < DGM_STAGES * ROWS * SIGNALS; i++)
    f->amplitudes[i / SIGNALS][i % SIGNALS] = noise(f);
  f->start = test_calloc(f->starts[DGM_CELL_SHAPES], sizeof *f->start);
  for (int shape = 0; shape < DGM_CELL_SHAPES; shape++)
    for (int64_t i = 0; i < f->count * dgm_part_slot_values(&s->parts[shape]); i++)
      f->start[f->starts[shape] + i] = round(4096 * noise(f)) / 4096;
}

static void tear_down(fixture *f) {
  dgm_system_free(&f->system);
  test_free(f->slots);
  test_free(f->start);
  for (int shape = 0; shape < DGM_CELL_SHAPES; shape++) dgm_reference_destroy(f->references[shape]);
  dgm_context_destroy(f->context);
}

/* One cell's [component][node] in a vector. */
static dgm_pair *cell_in(const fixture *f, const double *vector, dgm_shape shape, int32_t slot) {
  const dgm_part *part = &f->system.parts[shape];
  const dgm_group *curved = &part->groups[DGM_CURVED];
  const int64_t index = slot >= part->slot_count ? f->count + slot - part->slot_count
                        : slot >= curved->first  ? f->count - FEW + slot - curved->first
                                                 : slot;
  return (dgm_pair *)(vector + f->starts[shape] + index * dgm_part_slot_values(part));
}

static int weight_in(const dgm_view *view, int axis, int c) {
  return (c == view->plus[axis]) - (c == view->minus[axis]);
}

static dgm_pair trace(const fixture *f, const double *vector, dgm_side side, int axis, int node) {
  const dgm_reference *r = f->references[side.shape];
  const dgm_view *view = &r->views[side.view];
  const dgm_pair *u = cell_in(f, vector, side.shape, side.slot);
  dgm_pair sum = {0};
  for (int c = 0; c < 3; c++) sum += weight_in(view, axis, c) * u[c * r->nodes + view->nodes[node]];
  return sum;
}

static void add_seam_flux(const fixture *f, const dgm_seam *seam, const double *vector,
                          dgm_pair *ghost) {
  const dgm_reference *r = f->references[seam->own.shape];
  const double *values = f->system.seam_values;
  const int own_nodes = dgm_side_nodes(&f->system, seam->own),
            far_nodes = dgm_side_nodes(&f->system, seam->far);
  for (int64_t q = 0; q < seam->points; q++) {
    dgm_pair jump[2] = {0}, flux[2];
    for (int a = 0; a < 2; a++) {
      for (int k = 0; k < far_nodes; k++)
        jump[a] += values[seam->far_values + q * far_nodes + k] * trace(f, vector, seam->far, a, k);
      for (int k = 0; k < own_nodes; k++)
        jump[a] -= values[seam->own_values + q * own_nodes + k] * trace(f, vector, seam->own, a, k);
    }
    dgm_flux(jump, values + seam->metrics + 3 * q, *(const dgm_pair *)seam->coupling.central,
             *(const dgm_pair *)seam->coupling.penalty, flux);
    for (int64_t k = 0; k < own_nodes; k++)
      for (int i = 0; i < 6; i++)
        ghost[i % 3 * r->nodes + r->views[seam->own.view].nodes[k]] +=
            values[seam->projection + k * seam->points + q] * seam->turns[i / 3][i % 3] *
            flux[i / 3];
  }
}

static void fill_ghosts(const fixture *f, double *vector) {
  for (const dgm_ghost *g = f->system.ghosts; g < f->system.ghosts + f->system.ghost_count; g++) {
    const dgm_side own = f->system.seams[g->first_seam].own;
    dgm_pair *ghost = cell_in(f, vector, own.shape, g->slot);
    memcpy(ghost, cell_in(f, vector, own.shape, own.slot),
           sizeof *ghost * 3 * f->references[own.shape]->nodes);
    for (int s = 0; s < g->seam_count; s++)
      add_seam_flux(f, &f->system.seams[g->first_seam + s], vector, ghost);
  }
}

static void add_curl(const dgm_reference *r, const dgm_pair *u, dgm_pair (*k)[3]) {
  int stride = 1, axis = 0;
  for (const dgm_factor *by = r->factors; by < r->factors + r->factor_count; stride *= by++->nodes)
    for (int d = 0; d < by->dimension; d++, axis++)
      for (int node = 0; node < r->nodes; node++)
        for (int j = 0, i = node / stride % by->nodes; j < by->nodes; j++) {
          const double entry = by->derivatives[(d * by->nodes + i) * by->nodes + j];
          const int p = (axis + 1) % 3, q = (axis + 2) % 3, other = node + (j - i) * stride;
          k[node][q] += entry * u[p * r->nodes + other];
          k[node][p] -= entry * u[q * r->nodes + other];
        }
}

/* Lifts the flux at one node of a face, along the factor whose side the face is. */
static void add_lift(const dgm_reference *r, int face, int face_node, const dgm_pair flux[2],
                     dgm_pair (*k)[3]) {
  const dgm_view *view = dgm_own_view(r, face);
  const dgm_factor *by = r->factors;
  int stride = 1, side = face, column = 0;
  for (; side > by->dimension; stride *= by++->nodes) side -= by->dimension + 1;
  const int node = view->nodes[face_node], j = node / stride % by->nodes;
  while (by->on_side[side][column] != j) column++;
  for (int i = 0; i < by->nodes; i++)
    for (int c = 0; c < 3; c++)
      k[node + (i - j) * stride][c] +=
          by->lift[(side * by->nodes + i) * by->side_nodes + column] *
          (weight_in(view, 0, c) * flux[0] + weight_in(view, 1, c) * flux[1]);
}

static void add_face(const fixture *f, const double *in, dgm_shape shape, int slot, int face,
                     dgm_pair (*k)[3]) {
  const dgm_part *part = &f->system.parts[shape];
  const dgm_coupling *coupling = &f->system.media[part->medium_of[slot]].faces[face];
  const int at = slot * part->reference->faces + face;
  const dgm_side own = {slot, shape, DGM_VIEWS_PER_FACE * face},
                 far = {dgm_link_slot(shape, part->links[at]), shape,
                        dgm_link_view(shape, part->links[at])};
  double tet_metric[3];
  dgm_face_metric(face, part->metrics[slot], tet_metric);
  for (int j = 0; j < dgm_side_nodes(&f->system, own); j++) {
    dgm_pair jump[2], flux[2];
    for (int a = 0; a < 2; a++) jump[a] = trace(f, in, far, a, j) - trace(f, in, own, a, j);
    dgm_flux(jump, shape == DGM_TET ? tet_metric : part->face_metrics[at],
             *(const dgm_pair *)coupling->central, *(const dgm_pair *)coupling->penalty, flux);
    add_lift(part->reference, face, j, flux, k);
  }
}

static void turn_into_rates(const dgm_part *part, int slot, dgm_pair response, dgm_pair (*k)[3]) {
  const dgm_reference *r = part->reference;
  const bool is_curved = slot >= part->groups[DGM_CURVED].first;
  if (is_curved) dgm_reference_apply(r, DGM_TO_POINTS, 6, (double *)k);
  for (int i = 0; i < (is_curved ? r->rule.count : r->nodes); i++) {
    const dgm_pair before[3] = {k[i][0], k[i][1], k[i][2]};
    double metric[6];
    make_metric(slot, is_curved ? i + 1 : 0, metric);
    dgm_rate(before, metric, response, k[i]);
  }
  if (is_curved) dgm_reference_apply(r, DGM_FROM_POINTS, 6, (double *)k);
}

static void step_cell(const fixture *f, const dgm_stage *stage, dgm_shape shape, int slot,
                      const double *in, double *out) {
  const dgm_part *part = &f->system.parts[shape];
  const dgm_reference *r = part->reference;
  const dgm_medium *medium = &f->system.media[part->medium_of[slot]];
  const dgm_pair *u = cell_in(f, in, shape, slot), *state = cell_in(f, f->start, shape, slot);
  dgm_pair k[DGM_MAX_POINTS][3], *to = cell_in(f, out, shape, slot);
  memset(k, 0, r->nodes * sizeof *k);
  add_curl(r, u, k);
  for (int face = 0; face < r->faces; face++) add_face(f, in, shape, slot, face, k);
  turn_into_rates(part, slot, *(const dgm_pair *)medium->response, k);
  for (int i = 0; i < 3 * r->nodes; i++)
    to[i] = stage->keep * state[i] +
            stage->scale * (k[i % r->nodes][i / r->nodes] - *(const dgm_pair *)medium->loss * u[i]);
  for (int t = 0; t < TERMS; t++)
    for (int i = 0; i < 3 * r->nodes && part->terms[t].slot == slot; i++)
      to[i] += f->amplitudes[stage->amplitude_row][part->terms[t].signal] *
               ((const dgm_pair *)part->term_rates)[3 * t * r->nodes + i];
}

/* The caller frees the result. */
static double *dense_stage(const fixture *f, const dgm_stage *stage, double *in) {
  double *out = test_calloc(f->starts[DGM_CELL_SHAPES], sizeof *out);
  fill_ghosts(f, in);
  for (int shape = 0; shape < DGM_CELL_SHAPES; shape++)
    for (int i = 0; i < f->count; i++) step_cell(f, stage, shape, f->slots[i], in, out);
  return out;
}

/* The quadrature is exact in an affine cell. */
static double cell_energy(const fixture *f, dgm_shape shape, int slot) {
  const dgm_part *part = &f->system.parts[shape];
  const dgm_reference *r = part->reference;
  const double *response = f->system.media[part->medium_of[slot]].response;
  dgm_pair u[DGM_MAX_POINTS][3], sum = {0};
  for (int i = 0; i < 3 * r->nodes; i++)
    u[i % r->nodes][i / r->nodes] = cell_in(f, f->start, shape, slot)[i];
  dgm_reference_apply(r, DGM_TO_POINTS, 6, (double *)u);
  for (int q = 0; q < r->rule.count; q++) {
    double metric[6];
    make_metric(slot, slot >= part->groups[DGM_CURVED].first ? q + 1 : 0, metric);
    sum += r->rule.weights[q] * dgm_energy_product(u[q], u[q], metric);
  }
  return sum[0] / (2 * fabs(response[0])) + sum[1] / (2 * fabs(response[1]));
}

static dgm_engine *start_engine(fixture *f, const dgm_instruction_set *set, dgm_precision precision,
                                int threads) {
  dgm_plan plan = {.precision = precision, .threads = threads, .buffered_steps = ROWS};
  dgm_engine *engine;
  assert_ok(f->context, dgm_cpu_mesh_ops()->plan(f->context, &f->system, &plan));
  assert_ok(f->context, dgm_cpu_create(f->context, set, &f->system, &plan, (dgm_loan){0}, &engine));
  assert_int_equal(engine->bytes, plan.planned_bytes);
  assert_ok(f->context, engine->ops->set_amplitudes(engine, 0, DGM_STAGES * plan.buffered_steps,
                                                    f->amplitudes[0]));
  for (int shape = 0; shape < DGM_CELL_SHAPES; shape++)
    assert_ok(f->context, dgm_cpu_mesh_ops()->scatter(engine, shape, f->count, f->slots,
                                                      f->start + f->starts[shape]));
  return engine;
}

static const dgm_stage stages[2] = {{DGM_STATE, 0.7, 0.02, 5}, {DGM_SCRATCH, -0.4, 0.03, 2}};

/* Takes both stages and ends the engine. The caller frees the state. */
static double *finish_engine(const fixture *f, dgm_engine *engine) {
  double *state = test_calloc(f->starts[DGM_CELL_SHAPES], sizeof *state);
  for (int s = 0; s < 2; s++) assert_ok(f->context, engine->ops->stage(engine, &stages[s]));
  for (int shape = 0; shape < DGM_CELL_SHAPES; shape++)
    assert_ok(f->context, dgm_cpu_mesh_ops()->gather(engine, DGM_STATE, shape, f->count, f->slots,
                                                     state + f->starts[shape]));
  engine->ops->destroy(engine);
  return state;
}

static void check_stages(fixture *f) {
  double *scratch = dense_stage(f, &stages[0], f->start),
         *wanted = dense_stage(f, &stages[1], scratch);
  for (int i = 0; dgm_cpu_instruction_set(i / 2); i++) {
    const dgm_precision precision = i % 2 ? DGM_SINGLE : DGM_DOUBLE;
    double *found = finish_engine(f, start_engine(f, dgm_cpu_instruction_set(i / 2), precision, 1));
    for (int shape = 0; shape < DGM_CELL_SHAPES; shape++) {
      double error = 0, size = 0;
      for (int64_t at = f->starts[shape]; at < f->starts[shape + 1]; at++) {
        error += (found[at] - wanted[at]) * (found[at] - wanted[at]);
        size += wanted[at] * wanted[at];
      }
      /* Round-off, which the lift's alternating signs magnify. The engine also takes a simplex's
       * projection as symmetric, which it is only to 1e-16 times the mass's condition of 1e5. */
      assert_below(sqrt(error / size), precision == DGM_SINGLE ? 100 * FLT_EPSILON : 1e-11);
    }
    test_free(found);
  }
  test_free(scratch);
  test_free(wanted);
}

static void stages_equal_the_dense_operators(void **state) {
  (void)state;
  for (int order = 1; order <= DGM_MAX_ORDER; order++) {
    fixture f;
    set_up(&f, order, FEW + 1);
    check_stages(&f);
    tear_down(&f);
  }
}

static void vectors_beyond_the_cache_step_alike(void **state) {
  (void)state;
  fixture f;
  set_up(&f, 2, 1200);
  f.system.parts[DGM_TET].ghost_count = 800 * DGM_SLOT_ALIGNMENT; /* 50 MB in single precision. */
  check_stages(&f);
  tear_down(&f);
}

static void the_energy_is_the_mass_norm_in_double_precision(void **state) {
  (void)state;
  for (int order = 1; order <= DGM_MAX_ORDER; order++) {
    fixture f;
    set_up(&f, order, order < 3 ? 300 : FEW);
    double wanted = 0;
    for (int shape = 0; shape < DGM_CELL_SHAPES; shape++)
      for (int i = 0; i < f.count; i++) wanted += cell_energy(&f, shape, f.slots[i]);
    for (int i = 0; dgm_cpu_instruction_set(i / 2); i++) {
      dgm_engine *engine =
          start_engine(&f, dgm_cpu_instruction_set(i / 2), i % 2 ? DGM_SINGLE : DGM_DOUBLE, 1);
      double energy;
      assert_ok(f.context, engine->ops->energy(engine, &energy));
      assert_near(energy / wanted, 1, 1e-13); /* The fields and metrics are exact as floats. */
      engine->ops->destroy(engine);
    }
    tear_down(&f);
  }
}

static void probes_weigh_the_coefficients_of_their_slot(void **state) {
  (void)state;
  fixture f;
  set_up(&f, 3, FEW);
  for (int i = 0; dgm_cpu_instruction_set(i / 2); i++) {
    dgm_engine *engine =
        start_engine(&f, dgm_cpu_instruction_set(i / 2), i % 2 ? DGM_SINGLE : DGM_DOUBLE, 1);
    double row[PROBES * 6];
    assert_ok(f.context, engine->ops->sample(engine, 1));
    assert_ok(f.context, engine->ops->read_samples(engine, 1, 1, row));
    for (int k = 0; k < PROBES * 6; k++) {
      const dgm_probe probe = f.system.probes[k / 6];
      const int nodes = f.references[probe.shape]->nodes;
      double wanted = 0;
      for (int node = 0; node < nodes; node++)
        wanted += f.system.probe_weights[k / 6 * f.system.most_nodes + node] *
                  cell_in(&f, f.start, probe.shape, probe.slot)[k % 6 / 2 * nodes + node][k % 2];
      assert_near(row[k], wanted, 5e-14); /* Round-off in 64 terms below 1. */
    }
    engine->ops->destroy(engine);
  }
  tear_down(&f);
}

static void the_thread_count_changes_no_bit(void **state) {
  (void)state;
  fixture f;
  set_up(&f, 2, 1500);
  double energies[2], *states[2];
  for (int i = 0; i < 2; i++) {
    dgm_engine *engine = start_engine(&f, dgm_cpu_instruction_set(0), DGM_DOUBLE, 1 + 2 * i);
    assert_ok(f.context, engine->ops->energy(engine, &energies[i]));
    engine->ops->destroy(engine);
    states[i] =
        finish_engine(&f, start_engine(&f, dgm_cpu_instruction_set(0), DGM_DOUBLE, 1 + 2 * i));
  }
  assert_near(energies[1], energies[0], 0);
  assert_memory_equal(states[0], states[1], f.starts[DGM_CELL_SHAPES] * sizeof(double));
  test_free(states[0]);
  test_free(states[1]);
  tear_down(&f);
}

static void denormals_are_flushed_but_not_for_the_caller(void **state) {
  (void)state;
  fixture f;
  set_up(&f, 1, FEW);
  for (int shape = 0; shape < DGM_CELL_SHAPES; shape++) f.system.parts[shape].term_count = 0;
  for (int64_t i = 0; i < f.starts[DGM_CELL_SHAPES]; i++) f.start[i] = DBL_MIN / 4;
  double *found = finish_engine(&f, start_engine(&f, dgm_cpu_instruction_set(0), DGM_DOUBLE, 1));
  volatile double least = DBL_MIN;
  assert_true(least / 4 > 0);
#if defined(__x86_64__) || defined(__aarch64__)
  for (int64_t i = 0; i < f.starts[DGM_CELL_SHAPES]; i++) assert_true(found[i] == 0);
#endif
  test_free(found);
  tear_down(&f);
}

static void plans_that_cannot_run_are_refused(void **state) {
  (void)state;
  fixture f;
  set_up(&f, DGM_MAX_ORDER, FEW);
  const dgm_mesh_ops *ops = dgm_cpu_mesh_ops();
  dgm_plan plan = {.kernel = DGM_KERNEL_CUBLAS, .threads = 1, .buffered_steps = 1};
  assert_fails(f.context, ops->plan(f.context, &f.system, &plan), DGM_ERR_INPUT, "only on a GPU");
  plan.kernel = DGM_KERNEL_AUTO;
  f.system.parts[DGM_TET].slot_count = 1 << 30;
  assert_ok(f.context, ops->plan(f.context, &f.system, &plan));
  assert_true(plan.planned_bytes >
              ((int64_t)1 << 30) * dgm_part_slot_values(&f.system.parts[DGM_TET]) * 16);
  dgm_engine *engine;
  assert_fails(f.context, ops->create(f.context, &f.system, &plan, (dgm_loan){0}, &engine),
               DGM_ERR_MEMORY, "is available");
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
