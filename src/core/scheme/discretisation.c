#include "core/scheme/discretisation.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/base/numbers.h"
#include "core/base/sort.h"
#include "core/physics/waveform.h"
#include "core/scheme/media.h"
#include "core/scheme/ordering.h"

/* The metric's condition is the square of an element's length over its height. Beyond these ratios,
 * rounding would change it by more than a per cent. */
static const double MAX_ASPECT[] = {[DGM_DOUBLE] = 1e7, [DGM_SINGLE] = 400};

static dgm_status check_shapes(const dgm_mesh *mesh) {
  for (int32_t e = 0; e < mesh->element_count; e++) {
    const bool is_tet = dgm_mesh_block_of(mesh, e)->shape == DGM_TET;
    if (!is_tet || !dgm_mesh_is_affine(mesh, e))
      return dgm_fail(mesh->context, DGM_ERR_INPUT,
                      "element %" PRId64
                      " is %s, and this version solves on straight tetrahedra "
                      "only; mesh with those",
                      dgm_mesh_number(mesh, e), is_tet ? "curved" : "not a tetrahedron");
  }
  return DGM_OK;
}

static void choose_units(dgm_discretisation *d, const dgm_mesh_info *info) {
  const dgm_mesh *mesh = d->problem->mesh;
  d->metres = dgm_mesh_metres(mesh) * cbrt(6 * info->volume / mesh->element_count);
  d->seconds = d->metres / DGM_C0;
  double moment = 0;
  for (int s = 0; s < d->excitation.signal_count; s++)
    moment = fmax(moment, dgm_waveform_peak(&d->excitation.signals[s]));
  d->volts_per_metre = moment > 0 ? DGM_Z0 * moment / (d->metres * d->metres) : 1;
  d->joules = DGM_EPS0 * pow(d->volts_per_metre, 2) * pow(d->metres, 3);
}

static double aspect_of(const dgm_tet *tet) {
  double length = 0, slope = 0;
  for (int k = 0; k < 3; k++) {
    length = fmax(length, dgm_dot(tet->edges[k], tet->edges[k]));
    slope = fmax(slope, dgm_dot(tet->duals[k], tet->duals[k]));
  }
  return sqrt(length * slope);
}

static void fill_slot(dgm_discretisation *d, int32_t element, const dgm_tet *tet) {
  const dgm_mesh *mesh = d->problem->mesh;
  const int32_t slot = d->slot_of[element];
  double *metric = d->system.metrics[slot];
  for (int i = 0; i < 3; i++)
    for (int j = i; j < 3; j++)
      *metric++ = dgm_dot(tet->edges[i], tet->edges[j]) * d->metres / tet->det;
  for (int f = 0; f < 4; f++) {
    if (d->assignment.boundary_of[element][tet->vertices[f]] != DGM_BOUNDARY_NONE) continue;
    const dgm_face_link far = dgm_mesh_links(mesh, element)[tet->vertices[f]];
    d->system.links[slot][f] =
        dgm_system_link(d->slot_of[far.element], dgm_tet_sorted_face(mesh, far.element, far.face));
  }
}

static dgm_status fill_slots(dgm_discretisation *d, dgm_precision precision) {
  const dgm_mesh *mesh = d->problem->mesh;
  DGM_TRY(dgm_system_allocate_slots(mesh->context, &d->system));
  int32_t too_flat = mesh->element_count;
#pragma omp parallel for reduction(min : too_flat) if (mesh->element_count > DGM_WORTH_THREADS)
  for (int32_t e = 0; e < mesh->element_count; e++) {
    const dgm_tet tet = dgm_tet_of(mesh, e);
    fill_slot(d, e, &tet);
    if (aspect_of(&tet) > MAX_ASPECT[precision] && e < too_flat) too_flat = e;
  }
  if (too_flat == mesh->element_count) return DGM_OK;
  const dgm_tet tet = dgm_tet_of(mesh, too_flat);
  return dgm_fail(mesh->context, DGM_ERR_INPUT,
                  "element %" PRId64
                  " at (%g, %g, %g) m is %.0f times as long as it is high, and "
                  "this precision resolves %g; %simprove the mesh there",
                  dgm_mesh_number(mesh, too_flat), tet.origin[0], tet.origin[1], tet.origin[2],
                  aspect_of(&tet), MAX_ASPECT[precision],
                  precision == DGM_SINGLE ? "use double precision, or " : "");
}

/* dE/dt = -J / eps, with J projected on the element's polynomials. */
static void fill_term(const dgm_discretisation *d, int64_t current, double (*rates)[2]) {
  const int n = d->reference->nodes;
  const int32_t element = d->excitation.currents[current].element;
  const double *moments = d->excitation.moments + current * 3 * n;
  const dgm_tet tet = dgm_tet_of(d->problem->mesh, element);
  const double eps = DGM_EPS0 * d->assignment.materials[d->assignment.material_of[element]].eps_r;
  for (int i = 0; i < n; i++) {
    double e[3] = {0}, covariant[3][2];
    for (int x = 0; x < 3; x++) {
      for (int j = 0; j < n; j++)
        e[x] += d->reference->inverse_mass[i * n + j] * moments[x * n + j];
      e[x] *= -d->seconds / (eps * fabs(tet.det));
    }
    dgm_to_covariant(d, &tet, e, (const double[3]){0}, covariant);
    for (int c = 0; c < 3; c++) rates[c * n + i][0] = covariant[c][0];
  }
}

static dgm_status fill_terms(dgm_discretisation *d) {
  dgm_context *context = d->problem->context;
  dgm_system *system = &d->system;
  const int64_t count = d->excitation.current_count, values = dgm_system_slot_values(system);
  system->signal_count = d->excitation.signal_count;
  system->term_count = (int32_t)count;
  DGM_TRY(DGM_NEW(context, system->terms, count));
  DGM_TRY(DGM_NEW(context, system->term_rates, count * values));
  dgm_keyed *by_slot;
  DGM_TRY(DGM_NEW(context, by_slot, count));
  for (int64_t i = 0; i < count; i++)
    by_slot[i] = (dgm_keyed){d->slot_of[d->excitation.currents[i].element], i};
  const dgm_status status = dgm_sort(context, count, by_slot);
  for (int64_t i = 0; i < count; i++) {
    system->terms[i] =
        (dgm_source_term){(int32_t)by_slot[i].key, d->excitation.currents[by_slot[i].item].signal};
    fill_term(d, by_slot[i].item, (double(*)[2])(system->term_rates + i * values));
  }
  free(by_slot);
  return status;
}

static dgm_status fill_probes(dgm_discretisation *d) {
  const dgm_problem *problem = d->problem;
  dgm_system *system = &d->system;
  const int64_t nodes = d->reference->nodes;
  system->probe_count = problem->probe_count;
  DGM_TRY(DGM_NEW(problem->context, system->probe_slots, problem->probe_count));
  DGM_TRY(DGM_NEW(problem->context, system->probe_weights, problem->probe_count * nodes));
  for (int p = 0; p < problem->probe_count; p++) {
    const dgm_tet tet = dgm_tet_of(problem->mesh, problem->probes[p].element);
    double barycentric[4];
    dgm_tet_barycentric(&tet, problem->probes[p].at, barycentric);
    dgm_reference_evaluate(d->reference, barycentric, system->probe_weights + p * nodes);
    system->probe_slots[p] = d->slot_of[problem->probes[p].element];
  }
  return DGM_OK;
}

dgm_status dgm_discretise(const dgm_problem *problem, dgm_precision precision,
                          dgm_discretisation *discretisation) {
  dgm_discretisation *d = discretisation;
  *d = (dgm_discretisation){.problem = problem};
  dgm_mesh_info info;
  DGM_TRY(dgm_mesh_get_info(problem->mesh, &info));
  DGM_TRY(check_shapes(problem->mesh));
  DGM_TRY(dgm_problem_assign(problem, &d->assignment));
  DGM_TRY(dgm_reference_create(problem->context, problem->order, &d->reference));
  d->system.reference = d->reference;
  DGM_TRY(dgm_excitation_build(problem, &d->assignment, d->reference, &d->excitation));
  choose_units(d, &info);
  DGM_TRY(dgm_order_elements(d, &info));
  DGM_TRY(fill_slots(d, precision));
  DGM_TRY(dgm_collect_media(d));
  DGM_TRY(fill_terms(d));
  return fill_probes(d);
}

void dgm_discretisation_free(dgm_discretisation *discretisation) {
  dgm_system_free(&discretisation->system);
  dgm_excitation_free(&discretisation->excitation);
  dgm_assignment_free(&discretisation->assignment);
  dgm_reference_destroy(discretisation->reference);
  free(discretisation->slot_of);
  free(discretisation->element_of);
}

void dgm_to_covariant(const dgm_discretisation *discretisation, const dgm_tet *tet,
                      const double e[3], const double h[3], double covariant[3][2]) {
  const double per_volt = 1 / (discretisation->metres * discretisation->volts_per_metre);
  for (int c = 0; c < 3; c++) {
    covariant[c][0] = per_volt * dgm_dot(tet->edges[c], e);
    covariant[c][1] = per_volt * DGM_Z0 * dgm_dot(tet->edges[c], h);
  }
}

void dgm_to_cartesian(const dgm_discretisation *discretisation, const dgm_tet *tet,
                      const double covariant[3][2], double e[3], double h[3]) {
  const double volts = discretisation->metres * discretisation->volts_per_metre;
  for (int x = 0; x < 3; x++) {
    e[x] = h[x] = 0;
    for (int c = 0; c < 3; c++) {
      e[x] += volts * covariant[c][0] * tet->duals[c][x];
      h[x] += volts * (1 / DGM_Z0) * covariant[c][1] * tet->duals[c][x];
    }
  }
}
