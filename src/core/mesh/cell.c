#include "core/mesh/cell.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/numbers.h"

enum { APEX = 4, NEWTON_STEPS = 6, CUBE_SIDE = DGM_MAX_GEOMETRY_ORDER + 1 };

/* In reference coordinates: a point farther outside one half of a pyramid is in the other. */
static const double NEAR = 0.2;

/* An element's vertices, to be compared by their coordinates. */
typedef struct corners {
  const double (*xyz)[3];
  const int32_t *nodes;
} corners;

static bool precedes(corners c, int a, int b) {
  const double *p = c.xyz[c.nodes[a]], *q = c.xyz[c.nodes[b]];
  if (p[0] != q[0]) return p[0] < q[0];
  return p[1] != q[1] ? p[1] < q[1] : p[2] < q[2];
}

static void sort_vertices(corners c, int count, uint8_t *vertices) {
  for (int i = 1; i < count; i++)
    for (int j = i; j > 0 && precedes(c, vertices[j], vertices[j - 1]); j--) {
      const uint8_t earlier = vertices[j];
      vertices[j] = vertices[j - 1];
      vertices[j - 1] = earlier;
    }
}

static int first_vertex(corners c, int count) {
  int first = 0;
  for (int v = 1; v < count; v++) first = precedes(c, v, first) ? v : first;
  return first;
}

static void order_prism(corners c, uint8_t *vertices) {
  const int bottom = first_vertex(c, 6) / 3 * 3;
  for (int v = 0; v < 3; v++) vertices[v] = (uint8_t)(bottom + v);
  sort_vertices(c, 3, vertices);
  for (int v = 0; v < 3; v++) vertices[v + 3] = (vertices[v] + 3) % 6;
}

static void order_hex(corners c, uint8_t *vertices) {
  /* Between a vertex's number and its three coordinates as bits, either way. */
  static const uint8_t BITS[8] = {0, 1, 3, 2, 4, 5, 7, 6};
  const int origin = BITS[first_vertex(c, 8)];
  uint8_t ends[3] = {BITS[origin ^ 1], BITS[origin ^ 2], BITS[origin ^ 4]};
  sort_vertices(c, 3, ends);
  for (int v = 0; v < 8; v++) {
    int bits = origin;
    for (int d = 0; d < 3; d++) bits ^= BITS[v] >> d & 1 ? BITS[ends[d]] ^ origin : 0;
    vertices[v] = BITS[bits];
  }
}

/* The cut passes through the base's first vertex, so two pyramids on one base are cut alike. */
static void order_half(corners c, int half, uint8_t *vertices) {
  const int first = first_vertex(c, APEX), before = (first + 3) % 4, after = (first + 1) % 4;
  vertices[0] = (uint8_t)first;
  vertices[1] = (first + 2) % 4;
  vertices[2] = (uint8_t)(precedes(c, before, after) == (half == 0) ? before : after);
  vertices[3] = APEX;
  sort_vertices(c, 4, vertices);
}

dgm_cell dgm_cell_of(const dgm_mesh *mesh, int32_t element, int half) {
  const dgm_shape shape = dgm_mesh_block_of(mesh, element)->shape;
  const corners c = {mesh->xyz, dgm_mesh_nodes(mesh, element)};
  dgm_cell cell = {element,
                   (uint8_t)half,
                   dgm_cell_shape(shape),
                   dgm_mesh_is_affine(mesh, element),
                   {0, 1, 2, 3}};
  switch (shape) {
    case DGM_TET: sort_vertices(c, 4, cell.vertices); break;
    case DGM_PRISM: order_prism(c, cell.vertices); break;
    case DGM_HEX: order_hex(c, cell.vertices); break;
    case DGM_PYRAMID: order_half(c, half, cell.vertices); break;
  }
  return cell;
}

void dgm_mesh_centre(const dgm_mesh *mesh, int32_t element, double centre[3]) {
  const int count = dgm_topologies[dgm_mesh_block_of(mesh, element)->shape].vertex_count;
  const int32_t *nodes = dgm_mesh_nodes(mesh, element);
  for (int x = 0; x < 3; x++) {
    centre[x] = 0;
    for (int v = 0; v < count; v++) centre[x] += mesh->xyz[nodes[v]][x];
    centre[x] *= dgm_mesh_metres(mesh) / count;
  }
}

static inline __attribute__((always_inline)) dgm_chart chart_of(const dgm_frame *frame,
                                                                double scale) {
  dgm_chart chart;
  for (int x = 0; x < 3; x++) {
    chart.point[x] = scale * frame->point[x];
    for (int d = 0; d < 3; d++) chart.edges[d][x] = scale * frame->tangents[d][x];
  }
  chart.det = dgm_invert_edges(chart.edges, chart.duals);
  return chart;
}

static dgm_chart move_chart(dgm_chart chart, const double r[3]) {
  for (int d = 0; d < 3; d++)
    for (int x = 0; x < 3; x++) chart.point[x] += r[d] * chart.edges[d][x];
  return chart;
}

/* The linear map from the cell's reference shape into its element's. */
static dgm_chart within_element(const dgm_mesh *mesh, const dgm_cell *cell) {
  const uint8_t(*places)[3] = dgm_topologies[dgm_mesh_block_of(mesh, cell->element)->shape].corners;
  dgm_frame frame;
  for (int x = 0; x < 3; x++) {
    frame.point[x] = places[cell->vertices[0]][x];
    for (int d = 0; d < 3; d++)
      frame.tangents[d][x] =
          places[cell->vertices[dgm_topologies[cell->shape].axes[d]]][x] - frame.point[x];
  }
  return chart_of(&frame, 1);
}

static double depth_in_tet(const double r[3]) {
  return fmin(fmin(r[0], r[1]), fmin(r[2], 1 - r[0] - r[1] - r[2]));
}

/* The halves of a curved pyramid only interpolate its rational map, so a place that was found in
 * that one is near theirs. Newton's method closes the gap. */
static void refine_place(const dgm_mesh *mesh, const dgm_cell *cell, const double point[3],
                         double r[3]) {
  dgm_cell_map map;
  dgm_cell_map_load(&map, mesh, cell);
  for (int step = 0; step < NEWTON_STEPS; step++) {
    const dgm_chart chart = dgm_cell_chart(&map, r);
    double gap[3];
    dgm_subtract(point, chart.point, gap);
    for (int d = 0; d < 3; d++) r[d] += dgm_dot(chart.duals[d], gap);
  }
}

dgm_cell dgm_cell_at(const dgm_mesh *mesh, int32_t element, const double point[3], double r[3]) {
  double scaled[3], in_element[3] = {0}, widest = -INFINITY;
  for (int x = 0; x < 3; x++) scaled[x] = point[x] / dgm_mesh_metres(mesh);
  dgm_mesh_invert(mesh, element, scaled, in_element);
  const int halves = dgm_mesh_halves(mesh, element);
  dgm_cell holder = dgm_cell_of(mesh, element, 0);
  for (int half = 0; half < halves && widest < -1e-9; half++) {
    const dgm_cell cell = dgm_cell_of(mesh, element, half);
    const dgm_chart inner = within_element(mesh, &cell);
    double offset[3], s[3];
    dgm_subtract(in_element, inner.point, offset);
    for (int d = 0; d < 3; d++) s[d] = dgm_dot(inner.duals[d], offset);
    if (halves == 2 && !cell.is_affine && depth_in_tet(s) > -NEAR)
      refine_place(mesh, &cell, point, s);
    if (half > 0 && !(depth_in_tet(s) > widest)) continue;
    widest = depth_in_tet(s);
    holder = cell;
    memcpy(r, s, sizeof s);
  }
  return holder;
}

/* The base of a pyramid has twice its order along the cut. */
static int geometry_order(const dgm_mesh_block *block) {
  return block->shape == DGM_PYRAMID ? (int)dgm_min(2L * block->order, DGM_MAX_GEOMETRY_ORDER)
                                     : block->order;
}

static int place_in_cube(const uint8_t steps[3]) {
  return (steps[2] * CUBE_SIDE + steps[1]) * CUBE_SIDE + steps[0];
}

dgm_status dgm_tabulate_pyramids(dgm_mesh *mesh) {
  for (const dgm_mesh_block *block = mesh->blocks; block < mesh->blocks + mesh->block_count;
       block++) {
    double **weights = &mesh->pyramid_weights[block->order];
    if (block->shape != DGM_PYRAMID || *weights) continue;
    const dgm_lattice own = dgm_lattice_of(DGM_PYRAMID, block->order),
                      fine = dgm_lattice_of(DGM_PYRAMID, geometry_order(block));
    DGM_TRY(DGM_NEW(mesh->context, *weights, (int64_t)DGM_MAX_GEOMETRY_NODES * own.count));
    for (int n = 0; n < fine.count; n++) {
      double r[3];
      dgm_jet basis[DGM_MAX_GEOMETRY_NODES];
      dgm_lattice_point(&fine, n, r);
      dgm_lattice_basis(&own, r, basis);
      for (int k = 0; k < own.count; k++)
        (*weights)[place_in_cube(fine.points[n]) * own.count + k] = basis[k].value;
    }
  }
  return DGM_OK;
}

/* Each of the cell's nodes as a place in its element's cube of lattice points. */
static void find_places(const dgm_cell *cell, dgm_shape element, const dgm_lattice *lattice,
                        int *places) {
  const uint8_t(*spots)[3] = dgm_topologies[element].corners;
  const int origin = place_in_cube(spots[cell->vertices[0]]);
  int strides[3];
  for (int d = 0; d < 3; d++)
    strides[d] = place_in_cube(spots[cell->vertices[dgm_topologies[cell->shape].axes[d]]]) - origin;
  for (int n = 0; n < lattice->count; n++) {
    places[n] = lattice->order * origin;
    for (int d = 0; d < 3; d++) places[n] += lattice->points[n][d] * strides[d];
  }
}

static void load_nodes(dgm_element_map *map, const dgm_mesh *mesh, const dgm_cell *cell) {
  const dgm_mesh_block *block = dgm_mesh_block_of(mesh, cell->element);
  const int32_t *nodes = dgm_mesh_nodes(mesh, cell->element);
  map->lattice = dgm_lattice_of(cell->shape, geometry_order(block));
  memcpy(map->origin, mesh->xyz[nodes[cell->vertices[0]]], sizeof map->origin);
  const int count = map->lattice.count, given = block->nodes_per_element;
  int places[DGM_MAX_GEOMETRY_NODES];
  find_places(cell, block->shape, &map->lattice, places);
  if (block->shape != DGM_PYRAMID) {
    int32_t node_at[DGM_MAX_GEOMETRY_NODES];
    for (int n = 0; n < count; n++) node_at[place_in_cube(map->lattice.points[n])] = nodes[n];
    for (int n = 0; n < count; n++)
      dgm_subtract(mesh->xyz[node_at[places[n]]], map->origin, map->offsets[n]);
    return;
  }
  memset(map->offsets, 0, count * sizeof *map->offsets);
  for (int k = 0; k < given; k++) {
    double offset[3];
    dgm_subtract(mesh->xyz[nodes[k]], map->origin, offset);
    for (int n = 0; n < count; n++)
      for (int x = 0; x < 3; x++)
        map->offsets[n][x] +=
            mesh->pyramid_weights[block->order][places[n] * given + k] * offset[x];
  }
}

void dgm_cell_map_load(dgm_cell_map *map, const dgm_mesh *mesh, const dgm_cell *cell) {
  const int32_t *nodes = dgm_mesh_nodes(mesh, cell->element);
  dgm_frame frame;
  memcpy(frame.point, mesh->xyz[nodes[cell->vertices[0]]], sizeof frame.point);
  for (int d = 0; d < 3; d++)
    dgm_subtract(mesh->xyz[nodes[cell->vertices[dgm_topologies[cell->shape].axes[d]]]], frame.point,
                 frame.tangents[d]);
  map->is_affine = cell->is_affine;
  map->metres = dgm_mesh_metres(mesh);
  map->linear = chart_of(&frame, map->metres);
  if (!cell->is_affine) load_nodes(&map->nodes, mesh, cell);
}

dgm_chart dgm_cell_chart(const dgm_cell_map *map, const double r[3]) {
  if (map->is_affine) return move_chart(map->linear, r);
  const dgm_frame frame = dgm_element_map_at(&map->nodes, r);
  return chart_of(&frame, map->metres);
}

dgm_chart dgm_cell_chart_at(const dgm_cell_map *map, const dgm_tabulation *tabulation, int point) {
  if (map->is_affine) return move_chart(map->linear, tabulation->points[point]);
  const dgm_lattice *lattice = &map->nodes.lattice;
  const dgm_frame frame = dgm_element_map_apply(
      &map->nodes, tabulation->bases[lattice->order] + (int64_t)point * lattice->count);
  return chart_of(&frame, map->metres);
}

dgm_status dgm_tabulate(const dgm_mesh *mesh, dgm_shape shape, int count, const double (*points)[3],
                        dgm_tabulation *tabulation) {
  *tabulation = (dgm_tabulation){.count = count, .points = points};
  for (const dgm_mesh_block *block = mesh->blocks; block < mesh->blocks + mesh->block_count;
       block++) {
    dgm_jet **basis = &tabulation->bases[geometry_order(block)];
    if (dgm_cell_shape(block->shape) != shape || *basis) continue;
    const dgm_lattice lattice = dgm_lattice_of(shape, geometry_order(block));
    DGM_TRY(DGM_NEW(mesh->context, *basis, (int64_t)count * lattice.count));
    for (int64_t q = 0; q < count; q++)
      dgm_lattice_basis(&lattice, points[q], *basis + q * lattice.count);
  }
  return DGM_OK;
}

void dgm_tabulation_free(dgm_tabulation *tabulation) {
  for (int order = 0; order <= DGM_MAX_GEOMETRY_ORDER; order++) free(tabulation->bases[order]);
  *tabulation = (dgm_tabulation){0};
}
