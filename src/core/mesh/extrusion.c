#include "core/mesh/extrusion.h"

#include <string.h>

const double *dgm_mesh_face_node(const dgm_mesh *mesh, dgm_face_link side, int i, int j) {
  const dgm_mesh_block *block = dgm_mesh_block_of(mesh, side.element);
  const dgm_topology *t = &dgm_topologies[block->shape];
  const uint8_t *face = t->faces[side.face], *origin = t->corners[face[0]];
  const uint8_t *second = t->corners[face[1]],
                *last = t->corners[face[t->face_sizes[side.face] - 1]];
  int at[3];
  for (int d = 0; d < 3; d++)
    at[d] = block->order * origin[d] + i * (second[d] - origin[d]) + j * (last[d] - origin[d]);
  const dgm_lattice lattice = dgm_lattice_of(block->shape, block->order);
  const int node = dgm_lattice_find(&lattice, at[0], at[1], at[2]);
  return mesh->xyz[dgm_mesh_nodes(mesh, side.element)[node]];
}

static dgm_status copy_surface(dgm_draft *draft, const dgm_mesh *mesh,
                               const dgm_mesh_group *surface) {
  DGM_TRY(dgm_draft_add_group(draft, DGM_SURFACE, surface->tag, surface->name));
  for (int64_t i = 0; i < surface->count; i++) {
    int32_t vertices[4];
    const int size =
        dgm_mesh_face_vertices(mesh, surface->faces[i].element, surface->faces[i].face, vertices);
    DGM_TRY(dgm_draft_tag_face(draft, surface->tag, vertices, size));
  }
  return DGM_OK;
}

dgm_status dgm_draft_copy_mesh(dgm_draft *draft, const dgm_mesh *mesh) {
  draft->mesh->unit = mesh->unit;
  DGM_TRY(dgm_draft_add_nodes(draft, mesh->node_count));
  memcpy(draft->mesh->xyz, mesh->xyz, mesh->node_count * sizeof *mesh->xyz);
  for (const dgm_mesh_block *b = mesh->blocks; b < mesh->blocks + mesh->block_count; b++) {
    int32_t *nodes;
    DGM_TRY(dgm_draft_add_elements(draft, b->shape, b->order, b->count, &nodes));
    memcpy(nodes, b->nodes, sizeof *nodes * b->count * b->nodes_per_element);
  }
  for (int32_t e = 0; e < mesh->element_count; e++)
    DGM_TRY(dgm_draft_number_element(draft, e, dgm_mesh_number(mesh, e)));
  for (int s = 0; s < mesh->surface_count; s++)
    DGM_TRY(copy_surface(draft, mesh, &mesh->surfaces[s]));
  return DGM_OK;
}

static dgm_status add_node(dgm_draft *draft, const double base[3], int axis, double offset) {
  DGM_TRY(dgm_draft_add_nodes(draft, 1));
  double *node = draft->mesh->xyz[draft->mesh->node_count - 1];
  for (int x = 0; x < 3; x++) node[x] = base[x] + (x == axis ? offset : 0);
  return DGM_OK;
}

static dgm_status vertex_above(dgm_draft *draft, dgm_extrusion *x, int32_t base, int level,
                               int32_t *vertex) {
  int64_t first = draft->mesh->node_count;
  DGM_TRY(dgm_hash_map_intern(draft->context, &x->above, (uint64_t)base, &first));
  const bool is_new = first == draft->mesh->node_count;
  for (int l = 1; l <= x->layers && is_new; l++)
    DGM_TRY(add_node(draft, x->mesh->xyz[base], x->axis, x->offsets[l]));
  *vertex = level == 0 ? base : (int32_t)first + level - 1;
  return DGM_OK;
}

/* Grown elements have the geometry order of their base, whose edges may be curved in its plane. */
dgm_status dgm_extrude_face(dgm_draft *draft, dgm_extrusion *extrusion, dgm_face_link side) {
  const dgm_mesh *mesh = extrusion->mesh;
  int32_t base[4], *nodes;
  const int size = dgm_mesh_face_vertices(mesh, side.element, side.face, base);
  const dgm_lattice lattice =
      dgm_lattice_of(size == 3 ? DGM_PRISM : DGM_HEX, dgm_mesh_block_of(mesh, side.element)->order);
  for (int layer = 0; layer < extrusion->layers; layer++) {
    DGM_TRY(dgm_draft_add_elements(draft, lattice.shape, lattice.order, 1, &nodes));
    DGM_TRY(dgm_draft_number_element(draft, draft->mesh->element_count - 1,
                                     dgm_mesh_number(mesh, side.element)));
    for (int v = 0; v < 2 * size; v++)
      DGM_TRY(vertex_above(draft, extrusion, base[v % size], layer + v / size, &nodes[v]));
    const double *offsets = extrusion->offsets + layer;
    for (int n = 2 * size; n < lattice.count; n++) {
      const uint8_t *at = lattice.points[n];
      nodes[n] = draft->mesh->node_count;
      DGM_TRY(add_node(draft, dgm_mesh_face_node(mesh, side, at[0], at[1]), extrusion->axis,
                       offsets[0] + (offsets[1] - offsets[0]) * at[2] / lattice.order));
    }
  }
  return DGM_OK;
}
