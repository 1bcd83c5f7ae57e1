#include "core/mesh/geometry.h"

#include <float.h>
#include <string.h>

#include "core/base/numbers.h"

/* In reference coordinates. The first leaves room for files that keep eleven digits. */
static const double affine_tolerance = 1e-8, inside_tolerance = 1e-10;

void dgm_element_map_load(dgm_element_map *map, const dgm_mesh *mesh, int32_t element) {
  const dgm_mesh_block *block = dgm_mesh_block_of(mesh, element);
  const int32_t *nodes = dgm_mesh_nodes(mesh, element);
  map->lattice = dgm_lattice_of(block->shape, block->order);
  memcpy(map->origin, mesh->xyz[nodes[0]], sizeof map->origin);
  for (int n = 0; n < map->lattice.count; n++)
    for (int c = 0; c < 3; c++) map->offsets[n][c] = mesh->xyz[nodes[n]][c] - map->origin[c];
}

dgm_frame dgm_element_map_apply(const dgm_element_map *map, const dgm_jet *basis) {
  /* Set-up spends most of a curved mesh's time here. Each sum is a coordinate's jet, in halves. */
  typedef double half_jet __attribute__((vector_size(sizeof(dgm_jet) / 2)));
  half_jet sums[3][2] = {0};
  for (int n = 1; n < map->lattice.count; n++) {
    const double *slope = basis[n].gradient;
    const half_jet first = {basis[n].value, slope[0]}, second = {slope[1], slope[2]};
#pragma GCC unroll 3
    for (int c = 0; c < 3; c++) {
      sums[c][0] += first * map->offsets[n][c];
      sums[c][1] += second * map->offsets[n][c];
    }
  }
  dgm_frame frame;
#pragma GCC unroll 3
  for (int c = 0; c < 3; c++) {
    frame.point[c] = sums[c][0][0] + map->origin[c];
    frame.tangents[0][c] = sums[c][0][1];
    frame.tangents[1][c] = sums[c][1][0];
    frame.tangents[2][c] = sums[c][1][1];
  }
  return frame;
}

dgm_frame dgm_element_map_at(const dgm_element_map *map, const double r[3]) {
  dgm_jet basis[DGM_MAX_GEOMETRY_NODES];
  dgm_lattice_basis(&map->lattice, r, basis);
  return dgm_element_map_apply(map, basis);
}

dgm_frame dgm_mesh_frame(const dgm_mesh *mesh, int32_t element, const double r[3]) {
  dgm_element_map map;
  dgm_element_map_load(&map, mesh, element);
  return dgm_element_map_at(&map, r);
}

dgm_frame dgm_mesh_linear_frame(const dgm_mesh *mesh, int32_t element) {
  const uint8_t *axes = dgm_topologies[dgm_mesh_block_of(mesh, element)->shape].axes;
  const int32_t *nodes = dgm_mesh_nodes(mesh, element);
  dgm_frame frame;
  for (int c = 0; c < 3; c++) {
    frame.point[c] = mesh->xyz[nodes[0]][c];
    for (int d = 0; d < 3; d++)
      frame.tangents[d][c] = mesh->xyz[nodes[axes[d]]][c] - frame.point[c];
  }
  return frame;
}

double dgm_frame_det(const dgm_frame *frame) {
  double normal[3];
  dgm_cross(frame->tangents[0], frame->tangents[1], normal);
  return dgm_dot(normal, frame->tangents[2]);
}

double dgm_frame_rounding(const dgm_frame *frame) {
  double size = 0;
  for (int c = 0; c < 3; c++) {
    size += fabs(frame->point[c]);
    for (int d = 0; d < 3; d++) size += fabs(frame->tangents[d][c]);
  }
  return 8 * DBL_EPSILON * size;
}

/* The inverse of a frame's linear map. */
typedef struct chart {
  double origin[3], duals[3][3];
  double noise; /* The rounding of coordinates, in reference units. */
} chart;

static chart chart_of(const dgm_frame *frame) {
  chart inverse;
  const double scale = 1 / dgm_frame_det(frame);
  double squares = 0;
  for (int d = 0; d < 3; d++) {
    inverse.origin[d] = frame->point[d];
    dgm_cross(frame->tangents[(d + 1) % 3], frame->tangents[(d + 2) % 3], inverse.duals[d]);
    for (int c = 0; c < 3; c++) inverse.duals[d][c] *= scale;
    squares += dgm_dot(inverse.duals[d], inverse.duals[d]);
  }
  inverse.noise = sqrt(squares) * dgm_frame_rounding(frame);
  return inverse;
}

static void pull_back(const chart *inverse, const double point[3], double r[3]) {
  double offset[3];
  for (int c = 0; c < 3; c++) offset[c] = point[c] - inverse->origin[c];
  for (int d = 0; d < 3; d++) r[d] = dgm_dot(inverse->duals[d], offset);
}

static bool are_within(const double a[3], const double b[3], double limit) {
  return fabs(a[0] - b[0]) <= limit && fabs(a[1] - b[1]) <= limit && fabs(a[2] - b[2]) <= limit;
}

bool dgm_mesh_is_affine(const dgm_mesh *mesh, int32_t element) {
  const dgm_mesh_block *block = dgm_mesh_block_of(mesh, element);
  if (block->nodes_per_element == 4) return true;
  const dgm_frame frame = dgm_mesh_linear_frame(mesh, element);
  const chart inverse = chart_of(&frame);
  if (!(inverse.noise < 1)) return false;
  const dgm_lattice lattice = dgm_lattice_of(block->shape, block->order);
  const int32_t *nodes = dgm_mesh_nodes(mesh, element);
  for (int n = lattice.count - 1; n > 0; n--) {
    double r[3], wanted[3];
    pull_back(&inverse, mesh->xyz[nodes[n]], r);
    dgm_lattice_point(&lattice, n, wanted);
    if (!are_within(r, wanted, affine_tolerance + inverse.noise)) return false;
  }
  return true;
}

typedef enum search { SEARCH_ON, SEARCH_FOUND, SEARCH_STALLED } search;

/* One step of Newton's method from `r`, where the map is `frame`. It is kept within the shape, so
 * it stalls on the surface if the point lies outside. */
static search step_towards(dgm_shape shape, const dgm_frame *frame, const double point[3],
                           double r[3], bool is_exact) {
  const chart inverse = chart_of(frame);
  const double before[3] = {r[0], r[1], r[2]}, limit = inside_tolerance + inverse.noise;
  double target[3];
  pull_back(&inverse, point, target);
  for (int d = 0; d < 3; d++) r[d] = target[d] += before[d];
  dgm_shape_clamp(shape, r);
  const double *reached = is_exact ? r : before;
  if (are_within(reached, target, limit)) return SEARCH_FOUND;
  const double gap[3] = {target[0] - r[0], target[1] - r[1], target[2] - r[2]};
  return are_within(before, r, 1e-3 * dgm_norm(gap)) ? SEARCH_STALLED : SEARCH_ON;
}

static bool converges(const dgm_element_map *map, const double point[3], double r[3]) {
  search state = SEARCH_ON;
  for (int step = 0; step < 30 && state == SEARCH_ON; step++) {
    const dgm_frame frame = dgm_element_map_at(map, r);
    state = step_towards(map->lattice.shape, &frame, point, r, false);
  }
  return state == SEARCH_FOUND;
}

static int nearest_node(const dgm_element_map *map, const double point[3]) {
  int nearest = 0;
  double least = INFINITY;
  for (int n = 0; n < map->lattice.count; n++) {
    double gap[3];
    for (int c = 0; c < 3; c++) gap[c] = point[c] - map->origin[c] - map->offsets[n][c];
    if (dgm_dot(gap, gap) < least) {
      least = dgm_dot(gap, gap);
      nearest = n;
    }
  }
  return nearest;
}

bool dgm_mesh_invert(const dgm_mesh *mesh, int32_t element, const double point[3], double r[3]) {
  const dgm_mesh_block *block = dgm_mesh_block_of(mesh, element);
  if (block->nodes_per_element == 4) {
    const dgm_frame frame = dgm_mesh_linear_frame(mesh, element);
    r[0] = r[1] = r[2] = 0;
    return step_towards(DGM_TET, &frame, point, r, true) == SEARCH_FOUND;
  }
  dgm_element_map map;
  dgm_element_map_load(&map, mesh, element);
  memcpy(r, dgm_topologies[block->shape].centre, 3 * sizeof *r);
  if (converges(&map, point, r)) return true;
  dgm_lattice_point(&map.lattice, nearest_node(&map, point), r); /* For strongly bent elements. */
  return converges(&map, point, r);
}

/* The element with straight edges lies among its vertices. The true one strays from it by at most
 * the largest departure of a node, times the Lebesgue constant of the nodes. */
void dgm_mesh_bound(const dgm_mesh *mesh, int32_t element, double min[3], double max[3]) {
  static const double lebesgue[DGM_MAX_GEOMETRY_ORDER + 1] = {0, 1, 3, 6, 12};
  const dgm_mesh_block *block = dgm_mesh_block_of(mesh, element);
  const int32_t *nodes = dgm_mesh_nodes(mesh, element);
  const int vertex_count = dgm_topologies[block->shape].vertex_count;
  for (int c = 0; c < 3; c++) min[c] = max[c] = mesh->xyz[nodes[0]][c];
  for (int v = 1; v < vertex_count; v++) dgm_include_point(min, max, mesh->xyz[nodes[v]]);
  if (block->order == 1) return;

  const dgm_lattice lattice = dgm_lattice_of(block->shape, block->order);
  double bulge[3] = {0};
  for (int n = vertex_count; n < lattice.count; n++) {
    double weights[DGM_MAX_VERTICES];
    dgm_lattice_vertex_weights(&lattice, n, weights);
    for (int c = 0; c < 3; c++) {
      double departure = mesh->xyz[nodes[n]][c];
      for (int v = 0; v < vertex_count; v++) departure -= weights[v] * mesh->xyz[nodes[v]][c];
      bulge[c] = fmax(bulge[c], lebesgue[block->order] * fabs(departure));
    }
  }
  for (int c = 0; c < 3; c++) {
    min[c] -= bulge[c];
    max[c] += bulge[c];
  }
}
