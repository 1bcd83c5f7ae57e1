/* Each element on its own: its volume, and whether its map is one to one. */
#include <inttypes.h>
#include <stdlib.h>

#include "core/base/numbers.h"
#include "core/mesh/diagnosis.h"
#include "core/mesh/geometry.h"

/* A lattice's basis at a set of points. */
typedef struct samples {
  int count;
  double *weights;
  dgm_jet *basis; /* [count][nodes] */
} samples;

/* The Jacobian is sampled coarsely, and finely where it varies much. */
typedef struct survey {
  samples quadrature, coarse, fine;
} survey;

typedef struct surveys {
  survey of[DGM_SHAPE_COUNT][DGM_MAX_GEOMETRY_ORDER + 1];
} surveys;

typedef enum fault { SOUND, FLAT, TANGLED } fault;

typedef struct verdict {
  fault kind;
  double volume, where[3];
} verdict;

/* Point i of the n-point Gauss-Legendre rule on [0, 1]. Returns its weight. */
static double gauss_point(int n, int i, double *point) {
  double x = cos(DGM_PI * (i + 0.75) / (n + 0.5)), slope = 1;
  for (int step = 0; step < 8; step++) {
    double value = x, previous = 1;
    for (int k = 2; k <= n; k++) {
      const double next = ((2 * k - 1) * x * value - (k - 1) * previous) / k;
      previous = value;
      value = next;
    }
    slope = n * (x * value - previous) / (x * x - 1);
    x -= value / slope;
  }
  *point = (1 + x) / 2;
  return 1 / ((1 - x * x) * slope * slope);
}

/* At up to n points along each axis: Gauss points, or equally spaced ones out to the surface. */
static dgm_status tabulate(dgm_context *context, const dgm_lattice *lattice, int n, bool is_gauss,
                           samples *table) {
  const int cube = n * n * n;
  DGM_TRY(DGM_NEW(context, table->weights, cube));
  DGM_TRY(DGM_NEW(context, table->basis, cube * lattice->count));
  for (int point = 0; point < cube; point++) {
    const int at[3] = {point % n, point / n % n, point / (n * n)};
    double r[3], weight = 1;
    if (is_gauss) {
      for (int d = 0; d < 3; d++) weight *= gauss_point(n, at[d], &r[d]);
      weight *= dgm_shape_collapse(lattice->shape, r);
    } else {
      if (!dgm_shape_holds(lattice->shape, n - 1, at[0], at[1], at[2])) continue;
      for (int d = 0; d < 3; d++) r[d] = (double)at[d] / (n - 1);
    }
    dgm_lattice_basis(lattice, r, table->basis + table->count * lattice->count);
    table->weights[table->count++] = weight;
  }
  return DGM_OK;
}

static dgm_status prepare_surveys(const dgm_mesh *mesh, surveys *all) {
  for (int b = 0; b < mesh->block_count; b++) {
    const dgm_mesh_block *block = &mesh->blocks[b];
    survey *tables = &all->of[block->shape][block->order];
    if (tables->fine.count || block->nodes_per_element == 4) continue;
    const dgm_lattice lattice = dgm_lattice_of(block->shape, block->order);
    const int order = block->order; /* The determinant has degree 3 * order - 1 along an axis. */
    DGM_TRY(tabulate(mesh->context, &lattice, (3 * order + 1) / 2, true, &tables->quadrature));
    DGM_TRY(tabulate(mesh->context, &lattice, 2 * order + 1, false, &tables->coarse));
    DGM_TRY(tabulate(mesh->context, &lattice, 2 * order + 7, false, &tables->fine));
  }
  return DGM_OK;
}

static void release_samples(samples *table) {
  free(table->weights);
  free(table->basis);
}

static void release_surveys(surveys *all) {
  for (int shape = 0; shape < DGM_SHAPE_COUNT; shape++)
    for (int order = 1; order <= DGM_MAX_GEOMETRY_ORDER; order++) {
      release_samples(&all->of[shape][order].quadrature);
      release_samples(&all->of[shape][order].coarse);
      release_samples(&all->of[shape][order].fine);
    }
}

/* A determinant below this belongs to an element as thin as the rounding of its coordinates. */
static double least_det(const dgm_frame *frame) {
  double areas = 0, lengths = 0;
  for (int d = 0; d < 3; d++) {
    double normal[3];
    dgm_cross(frame->tangents[d], frame->tangents[(d + 1) % 3], normal);
    areas += dgm_dot(normal, normal);
    lengths += dgm_dot(frame->tangents[d], frame->tangents[d]);
  }
  return (sqrt(areas) + 1e-3 * lengths) * (1e-12 * sqrt(lengths) + dgm_frame_rounding(frame));
}

/* The frame with the least determinant, taken with `sign`. Also gives the greatest. */
static dgm_frame worst_frame(const dgm_element_map *map, const samples *table, double sign,
                             double *greatest) {
  dgm_frame worst = {0};
  double least = INFINITY;
  for (int s = 0; s < table->count; s++) {
    const dgm_frame frame = dgm_element_map_apply(map, table->basis + s * map->lattice.count);
    const double det = sign * dgm_frame_det(&frame);
    if (det > *greatest) *greatest = det;
    if (det >= least) continue;
    least = det;
    worst = frame;
  }
  return worst;
}

static verdict judge_curved(const dgm_mesh *mesh, int32_t element, const survey *tables) {
  dgm_element_map map;
  dgm_element_map_load(&map, mesh, element);
  double volume = 0, greatest = 0;
  for (int s = 0; s < tables->quadrature.count; s++) {
    const dgm_frame frame =
        dgm_element_map_apply(&map, tables->quadrature.basis + s * map.lattice.count);
    volume += tables->quadrature.weights[s] * dgm_frame_det(&frame);
  }
  const double sign = copysign(1, volume);
  dgm_frame worst = worst_frame(&map, &tables->coarse, sign, &greatest);
  if (sign * dgm_frame_det(&worst) < 0.2 * greatest)
    worst = worst_frame(&map, &tables->fine, sign, &greatest);
  const double det = sign * dgm_frame_det(&worst), least = least_det(&worst);
  const fault kind = det > least ? SOUND : det < -least ? TANGLED : FLAT;
  return (verdict){kind, volume, {worst.point[0], worst.point[1], worst.point[2]}};
}

static verdict judge(const dgm_mesh *mesh, int32_t element, const surveys *all) {
  const dgm_mesh_block *block = dgm_mesh_block_of(mesh, element);
  if (!dgm_mesh_is_affine(mesh, element))
    return judge_curved(mesh, element, &all->of[block->shape][block->order]);
  const dgm_frame frame = dgm_mesh_linear_frame(mesh, element);
  const double det = dgm_frame_det(&frame);
  return (verdict){fabs(det) > least_det(&frame) ? SOUND : FLAT,
                   det * dgm_topologies[block->shape].volume,
                   {frame.point[0], frame.point[1], frame.point[2]}};
}

static dgm_status report(const dgm_mesh *mesh, int32_t element, verdict found, int32_t faulty) {
  const char *shape = dgm_topologies[dgm_mesh_block_of(mesh, element)->shape].name;
  return dgm_fail(mesh->context, DGM_ERR_INPUT,
                  "element %" PRId64
                  ", a %s, is %s at (%g, %g, %g); %s (flat or tangled: %d of %d elements)",
                  dgm_mesh_number(mesh, element), shape,
                  found.kind == FLAT ? "flat: it has no thickness"
                                     : "tangled: its Jacobian changes sign, and is worst",
                  found.where[0], found.where[1], found.where[2],
                  found.kind == FLAT ? "check that it has no node twice, or mesh again"
                                     : "check the order of its nodes, refine the mesh there, or "
                                       "let Gmsh untangle it with Mesh.HighOrderOptimize = 2",
                  faulty, mesh->element_count);
}

static dgm_status judge_all(const dgm_mesh *mesh, const surveys *all, double *volumes) {
  int32_t faulty = 0, first = INT32_MAX;
#pragma omp parallel for if (mesh->node_count > DGM_MESH_THREAD_THRESHOLD) \
    schedule(dynamic, 1024) reduction(+ : faulty) reduction(min : first)
  for (int32_t e = 0; e < mesh->element_count; e++) {
    const verdict found = judge(mesh, e, all);
    volumes[e] = found.volume;
    if (found.kind == SOUND) continue;
    faulty++;
    if (e < first) first = e;
  }
  return faulty ? report(mesh, first, judge(mesh, first, all), faulty) : DGM_OK;
}

dgm_status dgm_mesh_measure(const dgm_mesh *mesh, double *volumes) {
  surveys all = {0};
  dgm_status status = prepare_surveys(mesh, &all);
  if (status == DGM_OK) status = judge_all(mesh, &all, volumes);
  release_surveys(&all);
  return status;
}
