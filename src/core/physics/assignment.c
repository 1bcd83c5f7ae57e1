/* Materials and boundaries: given to groups, then resolved for each element and face. */
#include <stdlib.h>

#include "core/base/numbers.h"
#include "core/mesh/cell.h"
#include "core/physics/groups.h"
#include "core/physics/material.h"
#include "core/physics/problem.h"

static dgm_boundary_name name_of(const dgm_problem *problem, int boundary) {
  return dgm_name_boundary(&problem->choices.lossy_walls, boundary);
}

static bool is_given(const dgm_material *material) { return material->eps_r > 0; }

static dgm_face_link across(const dgm_mesh *mesh, dgm_face_link side) {
  return dgm_mesh_links(mesh, side.element)[side.face];
}

static bool is_interior(const dgm_mesh *mesh, dgm_face_link side) {
  return across(mesh, side).element != DGM_NO_ELEMENT;
}

dgm_status dgm_check_material(dgm_context *context, const dgm_material *material) {
  if (!material) return dgm_fail(context, DGM_ERR_INPUT, "the material is null");
  if (!(material->eps_r > 0 && isfinite(material->eps_r)))
    return dgm_fail(context, DGM_ERR_INPUT,
                    "eps_r is %g, but must be positive and finite, or the fields grow without "
                    "bound; vacuum has 1",
                    material->eps_r);
  if (!(material->mu_r > 0 && isfinite(material->mu_r)))
    return dgm_fail(context, DGM_ERR_INPUT,
                    "mu_r is %g, but must be positive and finite, or the fields grow without "
                    "bound; vacuum has 1",
                    material->mu_r);
  if (!(material->sigma >= 0 && isfinite(material->sigma)))
    return dgm_fail(context, DGM_ERR_INPUT,
                    "sigma is %g S/m, but must be finite and not negative; a perfect conductor is "
                    "a pec boundary",
                    material->sigma);
  return DGM_OK;
}

static dgm_status check_region(const dgm_problem *problem, int index, const dgm_material *material,
                               const dgm_details *details) {
  const dgm_mesh *mesh = problem->mesh;
  const dgm_choices *choices = &problem->choices;
  const dgm_mesh_group *region = &mesh->regions[index];
  if (is_given(&choices->materials[1 + index]))
    return dgm_fail(problem->context, DGM_ERR_INPUT,
                    "region %s already has a material; give it only one",
                    dgm_group_label(region).text);
  for (int64_t i = 0; i < region->count; i++) {
    const int32_t entry = choices->material_of[region->elements[i]];
    if (entry != 0 && !(dgm_same_material(&choices->materials[entry], material) &&
                        dgm_same_details(&choices->details[entry], details)))
      return dgm_fail(
          problem->context, DGM_ERR_INPUT,
          "regions %s and %s overlap, as in element %lld, but are given different materials; "
          "name only the inner one, and fill the rest by default",
          dgm_group_label(&mesh->regions[entry - 1]).text, dgm_group_label(region).text,
          (long long)dgm_mesh_number(mesh, region->elements[i]));
  }
  return DGM_OK;
}

dgm_status dgm_problem_fill(dgm_problem *problem, const char *region, const dgm_material *material,
                            const dgm_details *details) {
  int index = -1;
  if (region) {
    DGM_TRY(dgm_group_find(problem->mesh, DGM_REGION, region, &index));
    DGM_TRY(check_region(problem, index, material, details));
  }
  dgm_details copy;
  DGM_TRY(dgm_details_copy(problem->context, details, &copy));
  free(problem->choices.details[1 + index].poles);
  problem->choices.details[1 + index] = copy;
  problem->choices.materials[1 + index] = *material;
  for (int64_t i = 0; region && i < problem->mesh->regions[index].count; i++)
    problem->choices.material_of[problem->mesh->regions[index].elements[i]] = 1 + index;
  return DGM_OK;
}

dgm_status dgm_problem_set_material(dgm_problem *problem, const char *region,
                                    const dgm_material *material) {
  if (!problem) return DGM_ERR_STATE;
  DGM_TRY(dgm_check_material(problem->context, material));
  return dgm_problem_fill(problem, region, material, &(dgm_details){0});
}

/* A surface may lie partly on the outside, where `none` leaves it to be assigned otherwise. */
static bool applies(const dgm_mesh *mesh, dgm_face_link side, int boundary) {
  return boundary != DGM_BOUNDARY_NONE || is_interior(mesh, side);
}

static bool holds_face(const dgm_mesh *mesh, const dgm_mesh_group *surface, dgm_face_link side) {
  return dgm_surface_find(surface, side) >= 0 || dgm_surface_find(surface, across(mesh, side)) >= 0;
}

static dgm_status fail_overlap(const dgm_problem *problem, const dgm_mesh_group *surface,
                               dgm_face_link side, int boundary) {
  const dgm_mesh *mesh = problem->mesh;
  const int earlier = problem->choices.boundary_of[side.element][side.face];
  int s = 0;
  while (problem->choices.boundaries[1 + s] != earlier ||
         !holds_face(mesh, &mesh->surfaces[s], side))
    s++;
  return dgm_fail(problem->context, DGM_ERR_INPUT,
                  "surfaces %s and %s overlap, as on element %lld, but are given %s and %s; %s",
                  dgm_group_label(&mesh->surfaces[s]).text, dgm_group_label(surface).text,
                  (long long)dgm_mesh_number(mesh, side.element),
                  name_of(problem, earlier - 1).text, name_of(problem, boundary).text,
                  boundary == DGM_PERIODIC || earlier == 1 + DGM_PERIODIC
                      ? "a periodic surface may share no face with another that is named"
                      : "name only the smaller one, and cover the rest by default");
}

static dgm_status check_surface(const dgm_problem *problem, int index, int boundary) {
  const dgm_mesh *mesh = problem->mesh;
  const dgm_mesh_group *surface = &mesh->surfaces[index];
  const dgm_label label = dgm_group_label(surface);
  const int earlier = problem->choices.boundaries[1 + index];
  if (earlier != 0)
    return dgm_fail(problem->context, DGM_ERR_INPUT,
                    "surface %s is already %s; assign it only once", label.text,
                    name_of(problem, earlier - 1).text);
  int64_t interior = 0;
  for (int64_t i = 0; i < surface->count; i++) {
    const dgm_face_link side = surface->faces[i];
    const int entry = problem->choices.boundary_of[side.element][side.face];
    const bool agrees = entry == 1 + boundary && boundary != DGM_PERIODIC;
    if (entry != 0 && !agrees && applies(mesh, side, boundary))
      return fail_overlap(problem, surface, side, boundary);
    interior += is_interior(mesh, side);
  }
  if (boundary == DGM_BOUNDARY_NONE && interior == 0)
    return dgm_fail(problem->context, DGM_ERR_INPUT,
                    "surface %s is on the outside of the mesh, and none is for interior surfaces; "
                    "give it pec, pmc, absorbing or pml",
                    label.text);
  const dgm_lossy_wall *lossy = dgm_lossy_wall_of(&problem->choices.lossy_walls, boundary);
  if ((boundary == DGM_BOUNDARY_ABSORBING || boundary == DGM_BOUNDARY_PML ||
       boundary == DGM_PERIODIC || (lossy && lossy->conductivity > 0)) &&
      interior > 0)
    return dgm_fail(problem->context, DGM_ERR_INPUT,
                    "surface %s has %lld faces in the interior of the mesh, and only exterior "
                    "faces can be %s; give it pec, pmc, a resistance or none",
                    label.text, (long long)interior, name_of(problem, boundary).text);
  return DGM_OK;
}

static void mark_surface(dgm_problem *problem, const dgm_mesh_group *surface, int boundary) {
  for (int64_t i = 0; i < surface->count; i++) {
    const dgm_face_link sides[2] = {surface->faces[i], across(problem->mesh, surface->faces[i])};
    if (!applies(problem->mesh, sides[0], boundary)) continue;
    for (int s = 0; s < 2 && sides[s].element != DGM_NO_ELEMENT; s++)
      problem->choices.boundary_of[sides[s].element][sides[s].face] = (uint8_t)(1 + boundary);
  }
}

dgm_status dgm_problem_bound(dgm_problem *problem, const char *surface, int boundary) {
  int index = -1;
  if (surface) {
    DGM_TRY(dgm_group_find(problem->mesh, DGM_SURFACE, surface, &index));
    DGM_TRY(check_surface(problem, index, boundary));
    mark_surface(problem, &problem->mesh->surfaces[index], boundary);
  } else if (boundary == DGM_BOUNDARY_NONE) {
    return dgm_fail(problem->context, DGM_ERR_INPUT,
                    "the default boundary covers exterior faces, and none is for interior "
                    "surfaces; give it pec, pmc, absorbing or pml");
  }
  problem->choices.boundaries[1 + index] = (uint8_t)(1 + boundary);
  return DGM_OK;
}

dgm_status dgm_problem_set_boundary(dgm_problem *problem, const char *surface,
                                    dgm_boundary boundary) {
  if (!problem) return DGM_ERR_STATE;
  if ((unsigned)boundary >= DGM_PERIODIC)
    return dgm_fail(problem->context, DGM_ERR_INPUT,
                    "%d is not a kind of boundary; use a DGM_BOUNDARY constant", (int)boundary);
  return dgm_problem_bound(problem, surface, boundary);
}

static dgm_status check_pair(const dgm_problem *problem, const int pair[2]) {
  const dgm_mesh *mesh = problem->mesh;
  const dgm_mesh_group *surface = &mesh->surfaces[pair[0]], *other = &mesh->surfaces[pair[1]];
  if (surface == other)
    return dgm_fail(problem->context, DGM_ERR_INPUT,
                    "surface %s is paired with itself; give the two sides a surface each",
                    dgm_group_label(surface).text);
  for (int p = 0; p < 2; p++) DGM_TRY(check_surface(problem, pair[p], DGM_PERIODIC));
  for (int64_t i = 0; i < surface->count; i++)
    if (holds_face(mesh, other, surface->faces[i]))
      return dgm_fail(problem->context, DGM_ERR_INPUT,
                      "surfaces %s and %s overlap, as on element %lld, so they are no periodic "
                      "pair; give the two sides a surface each",
                      dgm_group_label(surface).text, dgm_group_label(other).text,
                      (long long)dgm_mesh_number(mesh, surface->faces[i].element));
  return DGM_OK;
}

dgm_status dgm_problem_set_periodic(dgm_problem *problem, const char *surface, const char *other) {
  if (!problem) return DGM_ERR_STATE;
  if (!surface || !other)
    return dgm_fail(problem->context, DGM_ERR_INPUT,
                    "the default boundary cannot be periodic; name both surfaces of the pair");
  const dgm_mesh *mesh = problem->mesh;
  int pair[2];
  DGM_TRY(dgm_group_find(mesh, DGM_SURFACE, surface, &pair[0]));
  DGM_TRY(dgm_group_find(mesh, DGM_SURFACE, other, &pair[1]));
  const dgm_mesh_group *from = &mesh->surfaces[pair[0]], *to = &mesh->surfaces[pair[1]];
  const dgm_passage *known = dgm_passage_from(&problem->choices.passages, from);
  if (known && known->to == to) return DGM_OK;
  DGM_TRY(check_pair(problem, pair));
  DGM_TRY(dgm_passages_add_pair(mesh, from, to, &problem->choices.passages));
  for (int p = 0; p < 2; p++) {
    mark_surface(problem, &mesh->surfaces[pair[p]], DGM_PERIODIC);
    problem->choices.boundaries[1 + pair[p]] = 1 + DGM_PERIODIC;
  }
  return DGM_OK;
}

static dgm_status fail_unfilled(const dgm_problem *problem, int32_t element) {
  const dgm_mesh *mesh = problem->mesh;
  dgm_group_list list = {0};
  for (int r = 0; r < mesh->region_count; r++) {
    const dgm_mesh_group *region = &mesh->regions[r];
    int64_t i = 0;
    while (i < region->count && problem->choices.material_of[region->elements[i]] != 0) i++;
    if (i < region->count) dgm_group_list_add(&list, region);
  }
  if (list.count == 0)
    return dgm_fail(problem->context, DGM_ERR_INPUT,
                    "element %lld is in no region, so it has no material; give a default material",
                    (long long)dgm_mesh_number(mesh, element));
  return dgm_fail(
      problem->context, DGM_ERR_INPUT,
      "no material is given for region%s %s; give each one a material, or give a default",
      list.count > 1 ? "s" : "", list.text);
}

dgm_material dgm_problem_material(const dgm_problem *problem, int32_t element) {
  const dgm_material *given = &problem->choices.materials[problem->choices.material_of[element]];
  return is_given(given) ? *given : (dgm_material){.eps_r = 1, .mu_r = 1};
}

static bool is_vacuum_until_told(const dgm_problem *problem) {
  int regions = 0;
  for (int r = 0; r < problem->mesh->region_count; r++) {
    if (is_given(&problem->choices.materials[1 + r])) return false;
    regions += problem->mesh->regions[r].count > 0;
  }
  return regions <= 1;
}

/* For the material that comes next. */
static dgm_status assign_details(const dgm_problem *problem, const dgm_details *details,
                                 dgm_assignment *assignment) {
  if (!dgm_has_details(details)) return DGM_OK;
  if (!assignment->details)
    DGM_TRY(DGM_NEW(problem->context, assignment->details, problem->choices.material_count));
  return dgm_details_copy(problem->context, details,
                          &assignment->details[assignment->material_count]);
}

/* Keeps only the entries that some element uses. */
static dgm_status assign_materials(const dgm_problem *problem, int32_t *renumbered,
                                   dgm_assignment *assignment) {
  const dgm_mesh *mesh = problem->mesh;
  DGM_TRY(DGM_NEW(problem->context, assignment->materials, 1 + mesh->region_count));
  DGM_TRY(DGM_NEW(problem->context, assignment->material_of, mesh->element_count));
  for (int32_t e = 0; e < mesh->element_count; e++) {
    const int32_t entry = problem->choices.material_of[e];
    if (renumbered[entry] == 0) {
      if (!is_given(&problem->choices.materials[entry]) && !is_vacuum_until_told(problem))
        return fail_unfilled(problem, e);
      DGM_TRY(assign_details(problem, dgm_problem_details(problem, e), assignment));
      assignment->materials[assignment->material_count++] = dgm_problem_material(problem, e);
      renumbered[entry] = assignment->material_count;
    }
    assignment->material_of[e] = renumbered[entry] - 1;
  }
  return DGM_OK;
}

/* The surfaces that have an interior, or an exterior, face to which no name gave anything. */
static dgm_group_list unassigned_surfaces(const dgm_problem *problem, bool interior) {
  const dgm_mesh *mesh = problem->mesh;
  dgm_group_list list = {0};
  for (int s = 0; s < mesh->surface_count; s++)
    for (int64_t i = 0; i < mesh->surfaces[s].count; i++) {
      const dgm_face_link side = mesh->surfaces[s].faces[i];
      if (problem->choices.boundary_of[side.element][side.face] != 0 ||
          is_interior(mesh, side) != interior)
        continue;
      dgm_group_list_add(&list, &mesh->surfaces[s]);
      break;
    }
  return list;
}

static dgm_status fail_unbounded(const dgm_problem *problem, int32_t element) {
  const dgm_group_list list = unassigned_surfaces(problem, false);
  if (list.count > 0)
    return dgm_fail(problem->context, DGM_ERR_INPUT,
                    "no boundary is given for the exterior faces of surface%s %s; give each one "
                    "pec, pmc, absorbing or pml, or give a default",
                    list.count > 1 ? "s" : "", list.text);
  double centre[3];
  dgm_mesh_centre(problem->mesh, element, centre);
  return dgm_fail(problem->context, DGM_ERR_INPUT,
                  "element %lld, at (%g, %g, %g) m, has an exterior face that is in no surface and "
                  "so has no boundary; give a default boundary",
                  (long long)dgm_mesh_number(problem->mesh, element), centre[0], centre[1],
                  centre[2]);
}

dgm_boundary dgm_problem_boundary(const dgm_problem *problem, int32_t element, int face) {
  int entry = problem->choices.boundary_of[element][face];
  if (entry == 0 && dgm_mesh_links(problem->mesh, element)[face].element == DGM_NO_ELEMENT)
    entry = problem->choices.boundaries[0];
  return entry == 0 || entry == 1 + DGM_PERIODIC ? DGM_BOUNDARY_NONE : (dgm_boundary)(entry - 1);
}

static dgm_status assign_boundaries(const dgm_problem *problem, dgm_assignment *assignment) {
  const dgm_mesh *mesh = problem->mesh;
  const dgm_group_list forgotten = unassigned_surfaces(problem, true);
  if (forgotten.count > 0)
    return dgm_fail(problem->context, DGM_ERR_INPUT,
                    "nothing is given for the interior surface%s %s; give each one pec or pmc to "
                    "make it a sheet, or none to let the fields through",
                    forgotten.count > 1 ? "s" : "", forgotten.text);
  DGM_TRY(DGM_NEW(problem->context, assignment->boundary_of, mesh->element_count));
  for (int32_t e = 0; e < mesh->element_count; e++) {
    const int faces = dgm_mesh_block_of(mesh, e)->faces_per_element;
    for (int f = 0; f < faces; f++) {
      const dgm_boundary boundary = dgm_problem_boundary(problem, e, f);
      if (boundary == DGM_BOUNDARY_NONE &&
          dgm_assignment_across(assignment, mesh, e, f).element == DGM_NO_ELEMENT)
        return fail_unbounded(problem, e);
      assignment->boundary_of[e][f] = (uint8_t)boundary;
    }
  }
  return DGM_OK;
}

dgm_status dgm_problem_assign(const dgm_problem *problem, dgm_assignment *assignment) {
  *assignment = (dgm_assignment){.passages = &problem->choices.passages,
                                 .lossy_walls = &problem->choices.lossy_walls};
  int32_t *renumbered;
  DGM_TRY(DGM_NEW(problem->context, renumbered, 1 + problem->mesh->region_count));
  const dgm_status status = assign_materials(problem, renumbered, assignment);
  free(renumbered);
  return status == DGM_OK ? assign_boundaries(problem, assignment) : status;
}

void dgm_assignment_free(dgm_assignment *assignment) {
  for (int32_t m = 0; m < assignment->material_count && assignment->details; m++)
    free(assignment->details[m].poles);
  free(assignment->details);
  free(assignment->stretches);
  free(assignment->materials);
  free(assignment->material_of);
  free(assignment->boundary_of);
  *assignment = (dgm_assignment){0};
}
