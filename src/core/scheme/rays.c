#include "core/scheme/rays.h"

#include "core/scheme/scalar.h"

int dgm_incident_share(const dgm_discretisation *discretisation, const dgm_cell *cell,
                       const dgm_facing *facing) {
  const dgm_assignment *assignment = &discretisation->assignment;
  if (discretisation->excitation.incidence.waves.count == 0) return 0;
  const bool is_total = !dgm_assignment_stretch(assignment, cell->element);
  if (facing->boundary != DGM_BOUNDARY_NONE)
    return is_total && facing->boundary == DGM_BOUNDARY_ABSORBING;
  return is_total - !dgm_assignment_stretch(assignment, facing->element);
}

/* Per volt per metre of its signal. */
static void find_trace(const dgm_discretisation *d, const dgm_wave *wave, const dgm_chart *chart,
                       const double axes[2][3], dgm_pair trace[2]) {
  double h[3], covariant[3][2];
  dgm_cross(wave->direction, wave->e, h);
  for (int x = 0; x < 3; x++) h[x] /= d->excitation.incidence.impedance;
  dgm_to_covariant(d, chart, wave->e, h, covariant);
  for (int a = 0; a < 2; a++) {
    trace[a] = (dgm_pair){0, 0};
    for (int c = 0; c < 3; c++) trace[a] += axes[a][c] * *(const dgm_pair *)covariant[c];
  }
}

void dgm_fill_rays(const dgm_assembly *assembly, const dgm_seam *seam, const dgm_rule *rule,
                   int share, dgm_ray *rays) {
  const dgm_discretisation *d = assembly->discretisation;
  const dgm_incidence *incidence = &d->excitation.incidence;
  const dgm_reference *r = d->references.of[seam->own.shape];
  const dgm_pair central = (double)share * *(const dgm_pair *)seam->coupling.central,
                 penalty = (double)share * *(const dgm_pair *)seam->coupling.penalty;
  dgm_cell_map map;
  dgm_cell_map_load(&map, d->problem->mesh, &assembly->cells[seam->own.shape][seam->own.slot]);
  for (int64_t q = 0; q < rule->count; q++) {
    double point[3], axes[2][3];
    dgm_view_place(r, &r->views[seam->own.view], rule->points[q], point, axes);
    const dgm_chart chart = dgm_cell_chart(&map, point);
    for (int64_t w = 0; w < incidence->waves.count; w++, rays++) {
      const dgm_wave *wave = &incidence->waves.items[w];
      dgm_pair trace[2];
      find_trace(d, wave, &chart, axes, trace);
      dgm_flux(trace, assembly->system.seam_values + seam->metrics + 3 * q, central, penalty,
               (dgm_pair *)rays->flux);
      rays->delay = dgm_wave_delay(incidence, wave, chart.point);
      rays->signal = wave->signal;
    }
  }
}
