#include "core/scheme/assembly.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/numbers.h"
#include "core/scheme/faces.h"
#include "core/scheme/laws.h"
#include "core/scheme/media.h"
#include "core/scheme/ordering.h"
#include "core/scheme/rays.h"
#include "core/scheme/seams.h"

static void fill_metric(const dgm_discretisation *d, const double edges[3][3], double det,
                        double metric[6]) {
  for (int i = 0; i < 3; i++)
    for (int j = i; j < 3; j++) *metric++ = dgm_dot(edges[i], edges[j]) * d->metres / det;
}

static void fill_point_metrics(const dgm_system *system, dgm_shape shape, int32_t slot,
                               double (*metrics)[6]) {
  const dgm_assembly *a = (const dgm_assembly *)system;
  const dgm_cell *cell = &a->cells[shape][slot];
  const dgm_tabulation *points = &a->discretisation->at_points[shape];
  if (cell->element == DGM_NO_ELEMENT) {
    for (int q = 0; q < points->count; q++)
      memcpy(metrics[q], system->parts[shape].metrics[slot], sizeof *metrics);
    return;
  }
  dgm_cell_map map;
  dgm_cell_map_load(&map, a->discretisation->problem->mesh, cell);
  for (int q = 0; q < points->count; q++) {
    const dgm_chart chart = dgm_cell_chart_at(&map, points, q);
    fill_metric(a->discretisation, chart.edges, chart.det, metrics[q]);
  }
}

static uint32_t find_place(const dgm_system *system, int32_t element) {
  const dgm_assembly *a = (const dgm_assembly *)system;
  return (uint32_t)a->slot_of[element] * DGM_SHAPE_COUNT +
         dgm_mesh_block_of(a->discretisation->problem->mesh, element)->shape;
}

static void fill_node_edges(const dgm_system *system, dgm_shape shape, int32_t slot, int nodes,
                            double *edges) {
  const dgm_assembly *a = (const dgm_assembly *)system;
  const dgm_cell *cell = &a->cells[shape][slot];
  memset(edges, 0, 9 * sizeof *edges * (size_t)nodes);
  if (cell->element == DGM_NO_ELEMENT) return;
  dgm_cell_map map;
  dgm_cell_map_load(&map, a->discretisation->problem->mesh, cell);
  for (int node = 0; node < nodes; node++) {
    const dgm_chart chart = dgm_cell_chart_at(&map, &a->discretisation->at_nodes[shape], node);
    for (int i = 0; i < 9; i++) edges[i * nodes + node] = chart.edges[i / 3][i % 3];
  }
}

/* The penalty needs only a metric that both sides of a face agree on, so a curved face takes that
 * of its vertices. The sign is the map's own: a strongly curved cell's vertices may suggest the
 * other. */
static void fill_geometry(dgm_assembly *a, const dgm_cell *cell, int32_t slot) {
  const dgm_discretisation *d = a->discretisation;
  dgm_part *part = &a->system.parts[cell->shape];
  dgm_cell_map map;
  dgm_cell_map_load(&map, d->problem->mesh, cell);
  const double det = dgm_cell_chart_at(&map, &d->at_points[cell->shape], 0).det;
  fill_metric(d, map.linear.edges, det, part->metrics[slot]);
  const int faces = part->reference->faces;
  for (int f = 0; f < faces && part->face_metrics; f++)
    dgm_straight_face_metric(d->problem->mesh, cell, dgm_own_view(part->reference, f),
                             part->reference->face_corners[f], det,
                             part->face_metrics[(int64_t)slot * faces + f]);
}

/* Returns what lies beyond the face, for dgm_surroundings. */
static int32_t link_face(dgm_assembly *a, const dgm_cell *cell, int32_t slot, int face) {
  const dgm_part *part = &a->system.parts[cell->shape];
  const dgm_facing facing = dgm_facing_of(a->discretisation, cell, face);
  const dgm_lossy_wall *lossy =
      dgm_lossy_wall_of(a->discretisation->assignment.lossy_walls, facing.boundary);
  if ((lossy || facing.boundary == DGM_BOUNDARY_ABSORBING) && !cell->is_affine)
    return DGM_BEYOND_SEAM;
  if (facing.is_sheet || (lossy && lossy->conductivity > 0)) return DGM_BEYOND_SEAM;
  const bool is_wall = facing.boundary != DGM_BOUNDARY_NONE;
  if (!is_wall && a->slot_of[facing.element] == DGM_LEFT_OUT) return facing.beyond;
  if (dgm_incident_share(a->discretisation, cell, &facing) != 0) return DGM_BEYOND_SEAM;
  if (is_wall) return facing.beyond;
  dgm_side far;
  if (facing.corners != part->reference->face_corners[face] ||
      !dgm_find_far_side(a, cell, &facing, dgm_own_view(part->reference, face), &far) ||
      far.shape != cell->shape)
    return DGM_BEYOND_SEAM;
  const dgm_view *view = &part->reference->views[far.view];
  if (cell->shape == DGM_TET && far.view % DGM_VIEWS_PER_FACE != 0) return DGM_BEYOND_SEAM;
  if (cell->shape == DGM_PRISM && (view->plus[0] == 2 || view->minus[0] == 2))
    return DGM_BEYOND_SEAM;
  part->links[(int64_t)slot * part->reference->faces + face] =
      dgm_link(cell->shape, far.slot, far.view);
  return facing.beyond;
}

static void fill_slots(dgm_assembly *a, dgm_shape shape, dgm_surroundings *surroundings) {
  const dgm_part *part = &a->system.parts[shape];
#pragma omp parallel for schedule(static, \
                                  DGM_SLOT_ALIGNMENT) if (part->slot_count > DGM_WORTH_THREADS)
  for (int32_t slot = 0; slot < part->slot_count; slot++) {
    const dgm_cell *cell = &a->cells[shape][slot];
    if (cell->element == DGM_NO_ELEMENT) continue;
    fill_geometry(a, cell, slot);
    surroundings[slot].material = a->discretisation->assignment.material_of[cell->element];
    for (int f = 0; f < part->reference->faces; f++)
      surroundings[slot].beyond[f] = link_face(a, cell, slot, f);
  }
}

static dgm_status fill_part(dgm_assembly *a, dgm_shape shape, dgm_seam_store *seams) {
  dgm_surroundings *surroundings;
  DGM_TRY(DGM_NEW(a->discretisation->problem->context, surroundings,
                  a->system.parts[shape].slot_count));
  fill_slots(a, shape, surroundings);
  dgm_status status = dgm_add_media(a, shape, surroundings);
  if (status == DGM_OK) status = dgm_add_laws(a, shape);
  if (status == DGM_OK) status = dgm_add_seams(a, shape, surroundings, seams);
  free(surroundings);
  return status;
}

dgm_status dgm_assemble(const dgm_discretisation *discretisation, int32_t count,
                        const int32_t *elements, dgm_assembly *assembly) {
  *assembly = (dgm_assembly){.system = {.order = discretisation->problem->order,
                                        .most_nodes = discretisation->references.most_nodes,
                                        .point_metrics = fill_point_metrics,
                                        .element_count = count,
                                        .place_of = find_place,
                                        .node_edges = fill_node_edges},
                             .discretisation = discretisation};
  dgm_seam_store seams = {0};
  dgm_status status = dgm_order_cells(assembly, count, elements);
  for (dgm_shape shape = 0; shape < (dgm_shape)DGM_CELL_SHAPES && status == DGM_OK; shape++)
    if (assembly->system.parts[shape].reference) status = fill_part(assembly, shape, &seams);
  dgm_hash_map_release(&seams.matrices);
  return status;
}

void dgm_assembly_free(dgm_assembly *assembly) {
  dgm_system_free(&assembly->system);
  free(assembly->slot_of);
  for (int shape = 0; shape < DGM_CELL_SHAPES; shape++) free(assembly->cells[shape]);
}
