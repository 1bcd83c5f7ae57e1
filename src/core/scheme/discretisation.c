#include "core/scheme/discretisation.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/base/numbers.h"
#include "core/physics/dipole.h"
#include "core/physics/waveform.h"
#include "core/scheme/assembly.h"
#include "core/scheme/cartesian.h"
#include "core/scheme/sources.h"

/* The metric's condition is the square of an edge's length over the height along it. Beyond these
 * ratios, rounding would change it by more than a per cent. */
static const double MAX_SKEW[] = {[DGM_DOUBLE] = 1e7, [DGM_SINGLE] = 400};

static dgm_status make_references(dgm_discretisation *d, const dgm_mesh_info *info) {
  const dgm_mesh *mesh = d->problem->mesh;
  for (dgm_shape element = 0; element < (dgm_shape)DGM_SHAPE_COUNT; element++) {
    const dgm_shape shape = dgm_cell_shape(element);
    if (info->elements[element] == 0) continue;
    dgm_tabulation_free(&d->at_nodes[shape]);
    dgm_tabulation_free(&d->at_points[shape]);
    if (!d->references.of[shape])
      DGM_TRY(
          dgm_reference_create(mesh->context, shape, d->problem->order, &d->references.of[shape]));
    const dgm_reference *r = d->references.of[shape];
    d->references.most_nodes = (int)dgm_max(d->references.most_nodes, r->nodes);
    DGM_TRY(dgm_tabulate(mesh, shape, r->nodes, r->positions, &d->at_nodes[shape]));
    DGM_TRY(dgm_tabulate(mesh, shape, r->rule.count, r->rule.points, &d->at_points[shape]));
  }
  return DGM_OK;
}

static dgm_status add_pml(dgm_discretisation *d) {
  DGM_TRY(dgm_pml_grow(d->user_problem, &d->excitation, &d->assignment, &d->pml));
  if (!d->pml.problem.mesh) return DGM_OK;
  d->problem = &d->pml.problem;
  dgm_mesh_info info;
  DGM_TRY(dgm_mesh_get_info(d->problem->mesh, &info));
  return make_references(d, &info);
}

static void choose_units(dgm_discretisation *d, const dgm_mesh_info *info) {
  const dgm_mesh *mesh = d->problem->mesh;
  d->metres = dgm_mesh_metres(mesh) * cbrt(6 * info->volume / mesh->element_count);
  d->seconds = d->metres / DGM_C0;
  double field = 0;
  /* Without sources, the signals stir the fields as dipoles would. */
  const int sources = d->problem->source_count;
  for (int s = 0; s < (sources ? sources : d->excitation.signal_count); s++) {
    const dgm_source_kind *kind = sources ? d->problem->sources[s].kind : &dgm_dipole_kind;
    field = fmax(field, dgm_waveform_peak(&d->excitation.signals[s]) * kind->ohms *
                            pow(d->metres, kind->length_power));
  }
  d->volts_per_metre = field > 0 ? field : 1;
  d->joules = DGM_EPS0 * pow(d->volts_per_metre, 2) * pow(d->metres, 3);
}

/* A thin prism or hexahedron with square corners has no skew. */
static double skew_of(const double g[6]) {
  const double minors[3] = {g[3] * g[5] - g[4] * g[4], g[0] * g[5] - g[2] * g[2],
                            g[0] * g[3] - g[1] * g[1]};
  const double det =
      g[0] * minors[0] - g[1] * (g[1] * g[5] - g[2] * g[4]) + g[2] * (g[1] * g[4] - g[2] * g[3]);
  return sqrt(fmax(fmax(fabs(g[0] * minors[0]), fabs(g[3] * minors[1])), fabs(g[5] * minors[2])) /
              fabs(det));
}

static dgm_status check_skew(const dgm_discretisation *d, dgm_shape shape,
                             dgm_precision precision) {
  const dgm_mesh *mesh = d->problem->mesh;
  const dgm_part *part = &d->whole.system.parts[shape];
  for (int32_t slot = 0; slot < part->slot_count; slot++) {
    const double skew = skew_of(part->metrics[slot]);
    if (skew <= MAX_SKEW[precision]) continue;
    const int32_t element = d->whole.cells[shape][slot].element;
    double centre[3];
    dgm_mesh_centre(mesh, element, centre);
    return dgm_fail(mesh->context, DGM_ERR_INPUT,
                    "element %" PRId64
                    " at (%g, %g, %g) m is %.0f times as long as it is high, and "
                    "this precision resolves %g; %simprove the mesh there",
                    dgm_mesh_number(mesh, element), centre[0], centre[1], centre[2], skew,
                    MAX_SKEW[precision],
                    precision == DGM_SINGLE ? "use double precision, or " : "");
  }
  return DGM_OK;
}

static dgm_status fill_probes(dgm_discretisation *d) {
  const dgm_problem *problem = d->problem;
  dgm_system *system = &d->whole.system;
  const int64_t room = system->most_nodes;
  system->probe_count = problem->probe_count;
  DGM_TRY(DGM_NEW(problem->context, system->probes, problem->probe_count));
  DGM_TRY(DGM_NEW(problem->context, system->probe_weights, problem->probe_count * room));
  DGM_TRY(DGM_NEW(problem->context, d->probe_charts, problem->probe_count));
  for (int p = 0; p < problem->probe_count; p++) {
    double r[3];
    const dgm_cell cell =
        dgm_cell_at(problem->mesh, problem->probes[p].element, problem->probes[p].at, r);
    dgm_cell_map map;
    dgm_cell_map_load(&map, problem->mesh, &cell);
    d->probe_charts[p] = dgm_cell_chart(&map, r);
    dgm_reference_evaluate(d->references.of[cell.shape], r, system->probe_weights + p * room);
    system->probes[p] = (dgm_probe){cell.shape, d->whole.slot_of[cell.element] + cell.half};
  }
  return DGM_OK;
}

dgm_status dgm_discretise(const dgm_problem *problem, dgm_precision precision,
                          dgm_discretisation *discretisation) {
  dgm_discretisation *d = discretisation;
  *d = (dgm_discretisation){.problem = problem, .user_problem = problem};
  dgm_mesh_info info;
  DGM_TRY(dgm_mesh_get_info(problem->mesh, &info));
  DGM_TRY(dgm_problem_assign(problem, &d->assignment));
  DGM_TRY(make_references(d, &info));
  DGM_TRY(dgm_excitation_build(problem, &d->assignment, &d->references, &d->excitation));
  choose_units(d, &info);
  DGM_TRY(add_pml(d));
  DGM_TRY(dgm_walls_complete(d->problem, d->excitation.band, &d->assignment));
  DGM_TRY(dgm_assemble(d, d->problem->mesh->element_count, NULL, &d->whole));
  for (dgm_shape shape = 0; shape < (dgm_shape)DGM_CELL_SHAPES; shape++)
    DGM_TRY(check_skew(d, shape, precision));
  DGM_TRY(dgm_fill_source_terms(d));
  return fill_probes(d);
}

void dgm_discretisation_free(dgm_discretisation *discretisation) {
  dgm_assembly_free(&discretisation->whole);
  dgm_excitation_free(&discretisation->excitation);
  dgm_assignment_free(&discretisation->assignment);
  for (int shape = 0; shape < DGM_CELL_SHAPES; shape++) {
    dgm_tabulation_free(&discretisation->at_nodes[shape]);
    dgm_tabulation_free(&discretisation->at_points[shape]);
    dgm_reference_destroy(discretisation->references.of[shape]);
  }
  dgm_pml_free(&discretisation->pml);
  free(discretisation->probe_charts);
}

void dgm_to_covariant(const dgm_discretisation *discretisation, const dgm_chart *chart,
                      const double e[3], const double h[3], double covariant[3][2]) {
  dgm_covariant_of(1 / dgm_volts(discretisation), chart->edges, e, h, covariant);
}

void dgm_to_cartesian(const dgm_discretisation *discretisation, const dgm_chart *chart,
                      const double covariant[3][2], double e[3], double h[3]) {
  dgm_cartesian_of(dgm_volts(discretisation), chart->duals, covariant, e, h);
}
