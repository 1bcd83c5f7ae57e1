/* Cartesian fields at the nodes, to and from the engine's coefficients, a bounded chunk at a time.
 */
#include <inttypes.h>
#include <string.h>

#include "core/base/numbers.h"
#include "core/stepping/solver.h"

enum { MAX_CHUNK_CELLS = 8192 };

typedef double node_values[3][2];

/* Consecutive elements of one block, and the slots of their cells. */
typedef struct chunk {
  const dgm_reference *reference;
  int elements, halves, cells;
  int32_t slots[MAX_CHUNK_CELLS];
} chunk;

static const double ZERO[3] = {0};

static dgm_status check_range(const dgm_solver *solver, int64_t first, int64_t count) {
  if (first >= 0 && count >= 0 && count <= solver->plan.elements - first) return DGM_OK;
  return dgm_fail(solver->context, DGM_ERR_INPUT,
                  "%" PRId64 " elements after the first %" PRId64
                  " are not all among the mesh's %" PRId64,
                  count, first, solver->plan.elements);
}

static dgm_status check_finite(const dgm_solver *solver, int64_t first, int64_t count,
                               const double *field, const char *name) {
  const dgm_mesh *mesh = solver->discretisation.problem->mesh;
  for (int64_t k = 0; field && k < count; k++, field += 3L * solver->plan.nodes_per_element) {
    const int32_t element = (int32_t)(first + k);
    const int values = 3 * solver->plan.shape_nodes[dgm_mesh_block_of(mesh, element)->shape];
    for (int i = 0; i < values; i++)
      if (!isfinite(field[i]))
        return dgm_fail(solver->context, DGM_ERR_INPUT,
                        "%s is %g in element %" PRId64 "; fields must be finite", name, field[i],
                        dgm_mesh_number(mesh, element));
  }
  return DGM_OK;
}

static void take_chunk(const dgm_discretisation *d, int64_t first, int64_t most, chunk *c) {
  const dgm_mesh_block *block = dgm_mesh_block_of(d->problem->mesh, (int32_t)first);
  c->reference = d->references.of[dgm_cell_shape(block->shape)];
  c->halves = dgm_mesh_halves(d->problem->mesh, (int32_t)first);
  const int64_t room =
      dgm_min(MAX_CHUNK_CELLS, DGM_TRANSFER_VALUES / (6 * c->reference->nodes)) / c->halves;
  c->elements = (int)dgm_min(dgm_min(most, room), block->first + block->count - first);
  c->cells = c->elements * c->halves;
  for (int k = 0; k < c->cells; k++)
    c->slots[k] = d->whole.slot_of[first + k / c->halves] + k % c->halves;
}

/* Where cell k of a chunk starts in the user's array, counted from the chunk's first element. */
static int64_t offset_of(const dgm_solver *solver, const chunk *c, int k) {
  return 3 * ((int64_t)(k / c->halves) * solver->plan.nodes_per_element +
              (int64_t)(k % c->halves) * c->reference->nodes);
}

static void repeat_last_nodes(const dgm_solver *solver, const chunk *c, double *values) {
  const int64_t room = solver->plan.nodes_per_element,
                nodes = (int64_t)c->halves * c->reference->nodes;
  for (int64_t k = 0; k < c->elements && values; k++)
    for (int64_t i = 3 * (k * room + nodes); i < 3 * (k + 1) * room; i++) values[i] = values[i - 3];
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

static bool is_worth_threads(const chunk *c) {
  return 6 * c->cells * c->reference->nodes > DGM_WORTH_THREADS;
}

dgm_status dgm_solver_get_nodes(const dgm_solver *solver, int64_t first, int64_t count,
                                double *xyz) {
  DGM_TRY(dgm_solver_check_mesh(solver, __func__));
  if (!xyz) return dgm_fail(solver->context, DGM_ERR_INPUT, "`xyz` is null");
  DGM_TRY(check_range(solver, first, count));
  chunk c;
  for (int64_t done = 0; done < count; done += c.elements) {
    take_chunk(&solver->discretisation, first + done, count - done, &c);
    double *start = xyz + 3 * done * solver->plan.nodes_per_element;
#pragma omp parallel for num_threads(solver->plan.threads) if (is_worth_threads(&c))
    for (int k = 0; k < c.cells; k++)
      place_nodes(&solver->discretisation, &c, k, start + offset_of(solver, &c, k));
    repeat_last_nodes(solver, &c, start);
  }
  return DGM_OK;
}

dgm_status dgm_solver_set_fields(dgm_solver *solver, int64_t first, int64_t count, const double *e,
                                 const double *h) {
  DGM_TRY(dgm_solver_check_mesh(solver, __func__));
  DGM_TRY(dgm_solver_check_ready(solver));
  DGM_TRY(check_range(solver, first, count));
  DGM_TRY(check_finite(solver, first, count, e, "E"));
  DGM_TRY(check_finite(solver, first, count, h, "H"));
  chunk c;
  for (int64_t done = 0; done < count; done += c.elements) {
    take_chunk(&solver->discretisation, first + done, count - done, &c);
#pragma omp parallel for num_threads(solver->plan.threads) if (is_worth_threads(&c))
    for (int k = 0; k < c.cells; k++) {
      const int64_t at = 3 * done * solver->plan.nodes_per_element + offset_of(solver, &c, k);
      to_coefficients(&solver->discretisation, &c, k, e ? e + at : NULL, h ? h + at : NULL,
                      solver->transfer);
    }
    DGM_TRY(solver->mesh_ops->scatter(solver->engine, c.reference->shape, c.cells, c.slots,
                                      solver->transfer));
  }
  return DGM_OK;
}

dgm_status dgm_solver_get_fields(dgm_solver *solver, int64_t first, int64_t count, double *e,
                                 double *h) {
  DGM_TRY(dgm_solver_check_mesh(solver, __func__));
  DGM_TRY(dgm_solver_check_ready(solver));
  DGM_TRY(check_range(solver, first, count));
  chunk c;
  for (int64_t done = 0; done < count; done += c.elements) {
    take_chunk(&solver->discretisation, first + done, count - done, &c);
    DGM_TRY(solver->mesh_ops->gather(solver->engine, c.reference->shape, c.cells, c.slots,
                                     solver->transfer));
    const int64_t start = 3 * done * solver->plan.nodes_per_element;
#pragma omp parallel for num_threads(solver->plan.threads) if (is_worth_threads(&c))
    for (int k = 0; k < c.cells; k++) {
      const int64_t at = start + offset_of(solver, &c, k);
      from_coefficients(&solver->discretisation, &c, k, solver->transfer, e ? e + at : NULL,
                        h ? h + at : NULL);
    }
    repeat_last_nodes(solver, &c, e ? e + start : NULL);
    repeat_last_nodes(solver, &c, h ? h + start : NULL);
  }
  return DGM_OK;
}
