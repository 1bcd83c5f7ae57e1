/* The conversion works on a bounded chunk of elements at a time. */
#include "core/stepping/fields.h"

#include <string.h>

#include "core/scheme/cartesian.h"

enum { MAX_CHUNK_CELLS = 8192 };

typedef double node_values[3][2];

/* Selected elements of one shape, and the slots of their cells. */
typedef struct chunk {
  const dgm_reference *reference;
  dgm_shape shape; /* Of the elements. */
  int64_t next;    /* The place in the selection from which the next chunk is taken. */
  int halves, cells;
  int32_t slots[MAX_CHUNK_CELLS];
  int32_t places[MAX_CHUNK_CELLS]; /* Of each cell's element in the selection. */
} chunk;

static const double ZERO[3] = {0};

static void fill_chunk(const dgm_discretisation *d, const dgm_selection *selection, chunk *c) {
  c->reference = d->references.of[dgm_cell_shape(c->shape)];
  c->halves = c->shape == DGM_PYRAMID ? 2 : 1;
  const int64_t room = dgm_min(MAX_CHUNK_CELLS, DGM_TRANSFER_VALUES / (6 * c->reference->nodes));
  for (; c->next < selection->count && c->cells + c->halves <= room; c->next++) {
    const int32_t element = (int32_t)dgm_selected(selection, c->next);
    if (element < 0 || dgm_mesh_block_of(d->problem->mesh, element)->shape != c->shape) continue;
    for (int half = 0; half < c->halves; half++, c->cells++) {
      c->slots[c->cells] = d->whole.slot_of[element] + half;
      c->places[c->cells] = (int32_t)c->next;
    }
  }
}

/* Goes through the selection once for each shape. Start with `shape` and `next` as 0. */
static bool take_chunk(const dgm_solver *solver, const dgm_selection *selection, chunk *c) {
  c->cells = 0;
  for (; c->shape < (dgm_shape)DGM_SHAPE_COUNT; c->shape++, c->next = 0) {
    if (solver->plan.shape_nodes[c->shape]) fill_chunk(&solver->discretisation, selection, c);
    if (c->cells > 0) return true;
  }
  return false;
}

/* Where cell k of a chunk starts in the user's array. */
static int64_t offset_of(const dgm_solver *solver, const chunk *c, int k) {
  return 3 * ((int64_t)c->places[k] * solver->plan.nodes_per_element +
              (int64_t)(k % c->halves) * c->reference->nodes);
}

static void repeat_last_nodes(const dgm_solver *solver, const chunk *c, double *values) {
  const int64_t room = solver->plan.nodes_per_element, nodes = solver->plan.shape_nodes[c->shape];
  for (int k = 0; k < c->cells && values; k += c->halves) {
    double *element = values + offset_of(solver, c, k);
    for (int64_t i = 3 * nodes; i < 3 * room; i++) element[i] = element[i - 3];
  }
}

static void load_map(const dgm_discretisation *d, const chunk *c, int k, dgm_cell_map *map) {
  dgm_cell_map_load(map, d->problem->mesh, &d->whole.cells[c->reference->shape][c->slots[k]]);
}

static void place_nodes(const dgm_discretisation *d, const chunk *c, int k, double *xyz) {
  dgm_cell_map map;
  load_map(d, c, k, &map);
  for (int64_t i = 0; i < c->reference->nodes; i++)
    memcpy(xyz + 3 * i, dgm_cell_chart_at(&map, &d->at_nodes[c->reference->shape], (int)i).point,
           3 * sizeof *xyz);
}

static void to_coefficients(const dgm_discretisation *d, const chunk *c, int k, const double *e,
                            const double *h, double *transfer) {
  const int64_t n = c->reference->nodes;
  dgm_cell_map map;
  load_map(d, c, k, &map);
  node_values values[DGM_MAX_NODES];
  for (int64_t i = 0; i < n; i++) {
    const dgm_chart chart = dgm_cell_chart_at(&map, &d->at_nodes[c->reference->shape], (int)i);
    dgm_to_covariant(d, &chart, e ? e + 3 * i : ZERO, h ? h + 3 * i : ZERO, values[i]);
  }
  dgm_reference_apply(c->reference, DGM_FROM_NODES, 6, (double *)values);
  for (int64_t i = 0; i < n; i++)
    for (int x = 0; x < 3; x++)
      memcpy(transfer + 2 * ((3L * k + x) * n + i), values[i][x], sizeof values[i][x]);
}

static void from_coefficients(const dgm_discretisation *d, const chunk *c, int k,
                              const double *transfer, double *e, double *h) {
  const int64_t n = c->reference->nodes;
  node_values values[DGM_MAX_NODES];
  for (int64_t i = 0; i < n; i++)
    for (int x = 0; x < 3; x++)
      memcpy(values[i][x], transfer + 2 * ((3L * k + x) * n + i), sizeof values[i][x]);
  dgm_reference_apply(c->reference, DGM_TO_NODES, 6, (double *)values);
  dgm_cell_map map;
  load_map(d, c, k, &map);
  double unwanted[3];
  for (int64_t i = 0; i < n; i++) {
    const dgm_chart chart = dgm_cell_chart_at(&map, &d->at_nodes[c->reference->shape], (int)i);
    dgm_to_cartesian(d, &chart, values[i], e ? e + 3 * i : unwanted, h ? h + 3 * i : unwanted);
  }
}

static void current_to_coefficients(const dgm_discretisation *d, const chunk *c, int k,
                                    const dgm_blend *current, int64_t offset, double *transfer) {
  const dgm_system *system = &d->whole.system;
  const int32_t medium = system->parts[c->reference->shape].medium_of[c->slots[k]];
  double e[3 * DGM_MAX_NODES];
  for (int i = 0; i < 3 * c->reference->nodes; i++)
    e[i] =
        dgm_field_of_current(dgm_blend_at(current, offset + i), system->media[medium].response[0]);
  to_coefficients(d, c, k, e, NULL, transfer);
}

static bool is_worth_threads(const chunk *c) {
  return 6 * c->cells * c->reference->nodes > DGM_WORTH_THREADS;
}

static void convert_chunk(const dgm_solver *solver, const dgm_nodal_exchange *x, const chunk *c) {
  const dgm_discretisation *d = &solver->discretisation;
#pragma omp parallel for num_threads(solver->plan.threads) if (is_worth_threads(c))
  for (int k = 0; k < c->cells; k++) {
    const int64_t at = offset_of(solver, c, k);
    double *e = x->e ? x->e + at : NULL, *h = x->h ? x->h + at : NULL;
    switch (x->access) {
      case DGM_GET: from_coefficients(d, c, k, solver->transfer, e, h); break;
      case DGM_SET: to_coefficients(d, c, k, e, h, solver->transfer); break;
      case DGM_ADD: current_to_coefficients(d, c, k, &x->current, at, solver->transfer); break;
    }
  }
}

static dgm_status exchange_chunk(dgm_solver *solver, const dgm_nodal_exchange *x, const chunk *c) {
  const dgm_mesh_ops *ops = solver->mesh_ops;
  const dgm_shape shape = c->reference->shape;
  if (x->access == DGM_GET)
    DGM_TRY(ops->gather(solver->engine, x->vector, shape, c->cells, c->slots, solver->transfer));
  convert_chunk(solver, x, c);
  if (x->access == DGM_SET)
    return ops->scatter(solver->engine, shape, c->cells, c->slots, solver->transfer);
  if (x->access == DGM_ADD)
    return ops->add(solver->engine, x->vector, shape, c->cells, c->slots, solver->transfer);
  repeat_last_nodes(solver, c, x->e);
  repeat_last_nodes(solver, c, x->h);
  return DGM_OK;
}

dgm_status dgm_exchange_on_host(dgm_solver *solver, const dgm_nodal_exchange *exchange) {
  chunk c;
  for (c.shape = 0, c.next = 0; take_chunk(solver, &exchange->elements, &c);)
    DGM_TRY(exchange_chunk(solver, exchange, &c));
  return DGM_OK;
}

void dgm_place_nodes(const dgm_solver *solver, dgm_selection elements, double *xyz) {
  chunk c;
  for (c.shape = 0, c.next = 0; take_chunk(solver, &elements, &c);) {
#pragma omp parallel for num_threads(solver->plan.threads) if (is_worth_threads(&c))
    for (int k = 0; k < c.cells; k++)
      place_nodes(&solver->discretisation, &c, k, xyz + offset_of(solver, &c, k));
    repeat_last_nodes(solver, &c, xyz);
  }
}
