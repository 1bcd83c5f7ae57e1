/* A box of equal cells, each cut alike into tetrahedra, prisms or one hexahedron. */
#include "core/base/memory.h"
#include "core/mesh/draft.h"

typedef struct box {
  const double *min, *max;
  const int *cells;
  dgm_shape shape;
} box;

/* The bits of a cell's corner say whether it is at the far end in x, y and z. */
typedef struct cutting {
  int count;
  uint8_t corners[6][DGM_MAX_VERTICES];
} cutting;

/* Kuhn's six tetrahedra surround the cell's diagonal, and match those of the next cells. */
static const cutting cuttings[] = {
    [DGM_TET] =
        {6, {{0, 1, 3, 7}, {0, 3, 2, 7}, {0, 2, 6, 7}, {0, 6, 4, 7}, {0, 4, 5, 7}, {0, 5, 1, 7}}},
    [DGM_PRISM] = {2, {{0, 1, 3, 4, 5, 7}, {0, 3, 2, 4, 7, 6}}},
    [DGM_HEX] = {1, {{0, 1, 3, 2, 4, 5, 7, 6}}},
};

static dgm_status check_arguments(dgm_context *context, const box *given) {
  if (!given->min || !given->max || !given->cells)
    return dgm_fail(context, DGM_ERR_INPUT, "dgm_mesh_create_box: min, max or cells is null");
  if (given->shape != DGM_TET && given->shape != DGM_PRISM && given->shape != DGM_HEX)
    return dgm_fail(context, DGM_ERR_INPUT,
                    "a box cannot be made of shape %d; choose tetrahedra, prisms or hexahedra",
                    (int)given->shape);
  for (int d = 0; d < 3; d++) {
    if (!(given->min[d] < given->max[d] && isfinite(given->max[d] - given->min[d])))
      return dgm_fail(context, DGM_ERR_INPUT,
                      "the box runs from %g to %g in %c; max must be finite and greater than min",
                      given->min[d], given->max[d], "xyz"[d]);
    if (given->cells[d] < 1)
      return dgm_fail(context, DGM_ERR_INPUT, "the box has %d cells in %c; it needs at least 1",
                      given->cells[d], "xyz"[d]);
  }
  return DGM_OK;
}

static dgm_status check_size(dgm_context *context, const box *given) {
  const int *cells = given->cells;
  const dgm_topology *topology = &dgm_topologies[given->shape];
  const double nodes = (cells[0] + 1.0) * (cells[1] + 1.0) * (cells[2] + 1.0);
  const double elements = (double)cuttings[given->shape].count * cells[0] * cells[1] * cells[2];
  /* Coordinates and buckets; nodes, links, their index, a volume and a place in the region. */
  const double bytes =
      32 * nodes + (4 * topology->vertex_count + 16 * topology->face_count + 12) * elements;
  const double memory = (double)dgm_available_memory();
  if (bytes <= memory && fmax(nodes, elements) < INT32_MAX) return DGM_OK;
  return dgm_fail(
      context, DGM_ERR_MEMORY,
      "a box of %d x %d x %d cells has %.4g elements and needs %.4g GB for its mesh "
      "alone; the limits are %d elements and %.4g GB of free memory, so use fewer cells",
      cells[0], cells[1], cells[2], elements, bytes / 1e9, INT32_MAX - 1, memory / 1e9);
}

static dgm_status add_nodes(dgm_draft *draft, const box *given) {
  const int *cells = given->cells;
  DGM_TRY(dgm_draft_add_nodes(draft, (int64_t)(cells[0] + 1) * (cells[1] + 1) * (cells[2] + 1)));
  for (int32_t n = 0; n < draft->mesh->node_count; n++) {
    int32_t rest = n;
    for (int d = 0; d < 3; d++) {
      const int at = rest % (cells[d] + 1);
      const double inner = given->min[d] + (given->max[d] - given->min[d]) * at / cells[d];
      draft->mesh->xyz[n][d] = at == cells[d] ? given->max[d] : inner;
      rest /= cells[d] + 1;
    }
  }
  return DGM_OK;
}

/* Walls are tagged 1 to 6: xmin, xmax, ymin and so on. */
static dgm_status tag_walls(dgm_draft *draft, const box *given, const int cell[3],
                            const uint8_t *corners, const int32_t *nodes) {
  const dgm_topology *topology = &dgm_topologies[given->shape];
  for (int wall = 0; wall < 6; wall++) {
    const int d = wall / 2, far = wall % 2;
    if (cell[d] != far * (given->cells[d] - 1)) continue;
    for (int face = 0; face < topology->face_count; face++) {
      int32_t vertices[4];
      int on_wall = 0;
      for (int v = 0; v < topology->face_sizes[face]; v++) {
        const int vertex = topology->faces[face][v];
        if ((corners[vertex] >> d & 1) == far) vertices[on_wall++] = nodes[vertex];
      }
      if (on_wall == topology->face_sizes[face])
        DGM_TRY(dgm_draft_tag_face(draft, wall + 1, vertices, on_wall));
    }
  }
  return DGM_OK;
}

static dgm_status add_elements(dgm_draft *draft, const box *given) {
  const int *cells = given->cells;
  const cutting *cut = &cuttings[given->shape];
  const int vertex_count = dgm_topologies[given->shape].vertex_count;
  const int32_t cell_count = cells[0] * cells[1] * cells[2];
  const int32_t strides[3] = {1, cells[0] + 1, (cells[0] + 1) * (cells[1] + 1)};
  int32_t *nodes = NULL;
  DGM_TRY(dgm_draft_add_elements(draft, given->shape, 1, (int64_t)cell_count * cut->count, &nodes));
  for (int32_t c = 0; c < cell_count; c++) {
    const int cell[3] = {c % cells[0], c / cells[0] % cells[1], c / cells[0] / cells[1]};
    for (int piece = 0; piece < cut->count; piece++, nodes += vertex_count) {
      for (int v = 0; v < vertex_count; v++) {
        nodes[v] = 0;
        for (int d = 0; d < 3; d++)
          nodes[v] += (cell[d] + (cut->corners[piece][v] >> d & 1)) * strides[d];
      }
      DGM_TRY(tag_walls(draft, given, cell, cut->corners[piece], nodes));
    }
  }
  return DGM_OK;
}

static dgm_status fill(dgm_draft *draft, const void *source) {
  static const char *const walls[6] = {"xmin", "xmax", "ymin", "ymax", "zmin", "zmax"};
  DGM_TRY(check_arguments(draft->context, source));
  DGM_TRY(check_size(draft->context, source));
  draft->mesh->unit = 1;
  draft->mesh->first_number = draft->context->first_index;
  DGM_TRY(add_nodes(draft, source));
  DGM_TRY(add_elements(draft, source));
  for (int wall = 0; wall < 6; wall++)
    DGM_TRY(dgm_draft_add_group(draft, DGM_SURFACE, wall + 1, walls[wall]));
  for (int32_t e = 0; e < draft->mesh->element_count; e++)
    DGM_TRY(dgm_draft_tag_element(draft, 1, e));
  return dgm_draft_add_group(draft, DGM_REGION, 1, "box");
}

dgm_status dgm_mesh_create_box(dgm_context *context, const double min[3], const double max[3],
                               const int cells[3], dgm_shape shape, dgm_mesh **mesh) {
  return dgm_mesh_build(context, fill, &(box){min, max, cells, shape}, mesh);
}
