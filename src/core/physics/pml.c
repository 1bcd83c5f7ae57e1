/* The layers grow along x, then y, then z. The flanks of a column continue whatever bounds the mesh
 * beside it. Where that is a PML of a later axis, the edges and corners fill by themselves. */
#include "core/physics/pml.h"

#include <stdlib.h>
#include <string.h>

#include "core/mesh/extrusion.h"
#include "core/physics/groups.h"
#include "core/physics/pml_profile.h"

/* The growth along one axis. */
typedef struct growth {
  dgm_pml *pml;
  dgm_assignment *assignment;
  const dgm_mesh *mesh; /* As it was. */
  int axis;
  dgm_pml_faces faces; /* Those of the later axes too. */
  dgm_extrusion extrusions[2];
  double offsets[2][DGM_MOST_LAYERS + 1];
} growth;

#define RESIZE(context, pointer, count) resize(context, &(pointer), count, sizeof *(pointer))

static dgm_status resize(dgm_context *context, void *pointer, int64_t count, size_t size) {
  void *block;
  memcpy((void *)&block, pointer, sizeof block);
  block = dgm_reallocate(context, block, count, size);
  if (!block) return DGM_ERR_MEMORY;
  memcpy(pointer, (void *)&block, sizeof block);
  return DGM_OK;
}

static dgm_status make_room(const growth *g, int64_t added) {
  dgm_context *context = g->mesh->context;
  dgm_assignment *a = g->assignment;
  const int64_t count = g->mesh->element_count + added;
  DGM_TRY(RESIZE(context, a->material_of, count));
  DGM_TRY(RESIZE(context, a->boundary_of, count));
  DGM_TRY(RESIZE(context, a->stretches, count - a->first_stretched));
  return RESIZE(context, g->pml->roots, count - a->first_stretched);
}

static void assign_layer(const growth *g, const dgm_pml_face *face, int layer, int32_t element) {
  dgm_assignment *a = g->assignment;
  const int32_t base = face->side.element;
  const dgm_stretch *inherited = dgm_assignment_stretch(a, base);
  dgm_stretch stretch = inherited ? *inherited : (dgm_stretch){0};
  stretch.damping[g->axis] = g->pml->sides[g->axis][face->is_high].damping[layer];
  stretch.shift[g->axis] = g->pml->sides[g->axis][face->is_high].shift[layer];
  a->stretches[element - a->first_stretched] = stretch;
  g->pml->roots[element - a->first_stretched] = dgm_pml_root(g->pml, a, base);
  a->material_of[element] = a->material_of[base];
  memset(a->boundary_of[element], DGM_BOUNDARY_NONE, sizeof *a->boundary_of);
}

static bool grows_now(const growth *g, dgm_face_link side) {
  const dgm_pml_face *face = bsearch(&side, g->faces.items, (size_t)g->faces.count,
                                     sizeof *g->faces.items, dgm_compare_faces);
  return face && face->axis == g->axis;
}

static dgm_status continue_beside(const growth *g, dgm_draft *draft, dgm_face_link beside,
                                  dgm_face_link flank) {
  if (grows_now(g, beside)) return DGM_OK;
  dgm_assignment *a = g->assignment;
  a->boundary_of[flank.element][flank.face] = a->boundary_of[beside.element][beside.face];
  for (int64_t p = 0; p < a->passages->count; p++) {
    const dgm_mesh_group *surface = a->passages->items[p].from;
    if (dgm_surface_find(surface, beside) < 0) continue;
    int32_t vertices[4];
    const int size = dgm_mesh_face_vertices(draft->mesh, flank.element, flank.face, vertices);
    DGM_TRY(dgm_draft_tag_face(draft, surface->tag, vertices, size));
  }
  return DGM_OK;
}

static dgm_status add_column(growth *g, dgm_draft *draft, const dgm_pml_face *face) {
  const int32_t first = draft->mesh->element_count;
  const int layers = g->extrusions[face->is_high].layers;
  DGM_TRY(dgm_extrude_face(draft, &g->extrusions[face->is_high], face->side));
  const int flanks = dgm_mesh_block_of(draft->mesh, first)->faces_per_element - 2;
  for (int layer = 0; layer < layers; layer++) assign_layer(g, face, layer, first + layer);
  g->assignment->boundary_of[first + layers - 1][flanks + 1] = DGM_BOUNDARY_ABSORBING;
  for (int f = 0; f < flanks; f++) {
    const dgm_face_link beside = dgm_pml_beside(g->mesh, g->assignment, face->side, f);
    for (int32_t e = first; e < first + layers; e++)
      DGM_TRY(continue_beside(g, draft, beside, (dgm_face_link){.element = e, .face = (uint8_t)f}));
  }
  return DGM_OK;
}

static dgm_status fill_draft(dgm_draft *draft, const void *source) {
  growth *g = *(growth *const *)source;
  DGM_TRY(dgm_draft_copy_mesh(draft, g->mesh));
  for (int64_t i = 0; i < g->faces.count; i++)
    if (g->faces.items[i].axis == g->axis) DGM_TRY(add_column(g, draft, &g->faces.items[i]));
  return DGM_OK;
}

/* Opens the faces that have grown. Where several sheets meet at a rim, one of them goes on. */
static void join_faces(const growth *g, const dgm_mesh *grown) {
  dgm_assignment *a = g->assignment;
  for (int32_t e = g->mesh->element_count; e < grown->element_count; e++)
    for (int f = 0; f < dgm_mesh_block_of(grown, e)->faces_per_element; f++) {
      const dgm_face_link far = dgm_mesh_links(grown, e)[f];
      if (far.element != DGM_NO_ELEMENT)
        a->boundary_of[far.element][far.face] = a->boundary_of[e][f];
    }
}

static dgm_status pair_surfaces(const growth *g, const dgm_mesh *grown, dgm_passages *passages) {
  const dgm_passages *old = g->assignment->passages;
  for (int64_t p = 0; p < old->count; p += 2)
    DGM_TRY(dgm_passages_add_pair(grown, grown->surfaces + (old->items[p].from - g->mesh->surfaces),
                                  grown->surfaces + (old->items[p].to - g->mesh->surfaces),
                                  passages));
  return DGM_OK;
}

static dgm_status explain(const growth *g, dgm_status status, const char *fault) {
  if (status != DGM_ERR_INPUT) return status;
  dgm_context *context = g->mesh->context;
  char cause[sizeof context->message];
  memcpy(cause, context->message, sizeof cause);
  cause[strcspn(cause, ";")] = '\0'; /* Its remedy is for a mesh of the user's. */
  return dgm_fail(context, status, "the PML that grows along %c %s (%s)", "xyz"[g->axis], fault,
                  cause);
}

static void release_problem(dgm_problem *problem) {
  dgm_passages_free(&problem->choices.passages);
  dgm_mesh_destroy(problem->mesh);
}

static dgm_status extrude(growth *g) {
  DGM_TRY(dgm_pml_find_faces(g->mesh, g->assignment, &g->faces));
  int64_t added = 0;
  for (int64_t i = 0; i < g->faces.count; i++)
    if (g->faces.items[i].axis == g->axis) added += g->extrusions[g->faces.items[i].is_high].layers;
  if (added == 0) return DGM_OK;
  DGM_TRY(make_room(g, added));
  dgm_mesh *grown;
  DGM_TRY(explain(g, dgm_mesh_build(g->mesh->context, fill_draft, (const void *)&g, &grown),
                  "runs into the mesh or into another PML; give pml only to faces that look out "
                  "into empty space, as those of a box do, and absorbing to the rest"));
  join_faces(g, grown);
  dgm_passages passages = {0};
  const dgm_status status = pair_surfaces(g, grown, &passages);
  dgm_problem *problem = &g->pml->problem;
  release_problem(problem);
  problem->mesh = grown;
  problem->choices.passages = passages;
  g->assignment->passages = &problem->choices.passages;
  return explain(g, status,
                 "is not alike on the two sides of a periodic pair; let it meet both, along the "
                 "whole of their edges");
}

static dgm_status grow_along(int axis, const dgm_mesh *mesh, dgm_assignment *assignment,
                             dgm_pml *pml) {
  growth g = {.pml = pml, .assignment = assignment, .mesh = mesh, .axis = axis};
  for (int high = 0; high < 2; high++) {
    const dgm_pml_profile *profile = &pml->sides[axis][high];
    double *offsets = g.offsets[high];
    for (int l = 0; l < profile->layers; l++)
      offsets[l + 1] = offsets[l] + (high ? 1 : -1) * profile->thickness[l] / dgm_mesh_metres(mesh);
    g.extrusions[high] = (dgm_extrusion){mesh, axis, profile->layers, offsets, {0}};
  }
  const dgm_status status = extrude(&g);
  for (int high = 0; high < 2; high++) dgm_hash_map_release(&g.extrusions[high].above);
  free(g.faces.items);
  return status;
}

dgm_status dgm_pml_grow(const dgm_problem *problem, const dgm_excitation *excitation,
                        dgm_assignment *assignment, dgm_pml *pml) {
  *pml = (dgm_pml){.problem = *problem};
  pml->problem.mesh = NULL;
  pml->problem.choices.passages = (dgm_passages){0};
  dgm_pml_faces faces;
  dgm_status status = dgm_pml_find_faces(problem->mesh, assignment, &faces);
  if (status == DGM_OK && faces.count > 0)
    status = dgm_pml_choose_profiles(problem, assignment, excitation, &faces, pml);
  free(faces.items);
  assignment->first_stretched = problem->mesh->element_count;
  for (int axis = 0; axis < 3 && status == DGM_OK && faces.count > 0; axis++)
    status =
        grow_along(axis, pml->problem.mesh ? pml->problem.mesh : problem->mesh, assignment, pml);
  return status;
}

void dgm_pml_free(dgm_pml *pml) {
  release_problem(&pml->problem);
  free(pml->roots);
}
