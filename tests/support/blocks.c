#include "support/blocks.h"

#include <string.h>

#include "core/base/numbers.h"

static int region_of(const blocks *recipe, const dgrun_lattice *lattice, const int32_t tet[4]) {
  double centre[3] = {0};
  for (int x = 0; x < 3; x++) {
    for (int v = 0; v < 4; v++) centre[x] += lattice->xyz[tet[v]][x] / 4;
    centre[x] = (floor(centre[x] * recipe->cells[x]) + 0.5) / recipe->cells[x];
  }
  return recipe->region_at ? recipe->region_at(centre) : 1;
}

static void create_mesh(rig *r, const blocks *recipe, dgrun_lattice *lattice) {
  int32_t *regions = test_calloc(lattice->tet_count, sizeof *regions);
  int32_t *surfaces = test_calloc(lattice->tet_count, sizeof *surfaces);
  int32_t(*triangles)[3] = test_calloc(lattice->tet_count, sizeof *triangles);
  int64_t kept = 0, triangle_count = 0;
  for (int64_t t = 0; t < lattice->tet_count; t++) {
    regions[kept] = region_of(recipe, lattice, lattice->tets[t]);
    if (regions[kept] == 0) continue;
    const int32_t *tet = memmove(lattice->tets[kept++], lattice->tets[t], sizeof *lattice->tets);
    int found = 0;
    for (int v = 0; v < 4; v++)
      if (lattice->xyz[tet[v]][0] > 1 - 1e-9) triangles[triangle_count][found++] = tet[v];
    if (found == 3) surfaces[triangle_count++] = 1;
  }
  for (int64_t n = 0; n < lattice->node_count; n++)
    for (int x = 0; x < 3; x++) lattice->xyz[n][x] *= recipe->size[x];
  assert_ok(r->context,
            dgm_mesh_create(r->context, lattice->node_count, *lattice->xyz, kept, *lattice->tets,
                            regions, triangle_count, *triangles, surfaces, 0, &r->mesh));
  test_free(regions);
  test_free(surfaces);
  test_free(triangles);
}

rig blocks_create(blocks recipe) {
  rig r = {0};
  memcpy(r.cavity.size, recipe.size, sizeof recipe.size);
  assert_int_equal(dgm_context_create(&r.context), DGM_OK);
  dgrun_lattice lattice;
  assert_int_equal(dgrun_lattice_create(recipe.cells, 0, &lattice), DGM_OK);
  create_mesh(&r, &recipe, &lattice);
  dgrun_lattice_free(&lattice);
  assert_ok(r.context, dgm_problem_create(r.mesh, &r.problem));
  assert_ok(r.context, dgm_problem_set_order(r.problem, recipe.order));
  assert_ok(r.context, dgm_problem_set_material(r.problem, NULL, &(dgm_material){1, 1, 0}));
  assert_ok(r.context, dgm_problem_set_boundary(r.problem, NULL, DGM_BOUNDARY_PEC));
  assert_ok(r.context, dgm_problem_request_resonances(r.problem));
  return r;
}

void spectrum_add_box(spectrum *s, const double size[3], double highest) {
  enum { MOST = 32 };
  for (int i = 0; i < MOST * MOST * MOST; i++) {
    const int index[3] = {i % MOST, i / MOST % MOST, i / (MOST * MOST)};
    const double waves[3] = {index[0] / size[0], index[1] / size[1], index[2] / size[2]};
    const double frequency = DGM_C0 / 2 * dgm_norm(waves);
    const int polarisations = (index[0] > 0) + (index[1] > 0) + (index[2] > 0) - 1;
    for (int p = 0; p < polarisations && frequency <= highest; p++) {
      assert_true(s->count < (int)(sizeof s->frequencies / sizeof *s->frequencies));
      s->frequencies[s->count++] = frequency;
    }
  }
}

void assert_spectrum(const trip *t, const spectrum *s, const double band[2], double tolerance) {
  int in_band = 0, used[sizeof s->frequencies / sizeof *s->frequencies] = {0};
  for (int k = 0; k < s->count; k++) {
    if (s->frequencies[k] < band[0] || s->frequencies[k] > band[1]) continue;
    double gap_to_a_found_mode = INFINITY;
    for (int i = 0; i < t->count; i++)
      gap_to_a_found_mode =
          fmin(gap_to_a_found_mode, fabs(t->modes[i].frequency / s->frequencies[k] - 1));
    assert_below(gap_to_a_found_mode, tolerance);
    in_band++;
  }
  assert_true(in_band > 0);
  for (int i = 0; i < t->count; i++) {
    int match = -1;
    for (int k = 0; k < s->count; k++)
      if (!used[k] && fabs(t->modes[i].frequency / s->frequencies[k] - 1) < tolerance &&
          (match < 0 || s->frequencies[k] < s->frequencies[match]))
        match = k;
    if (match < 0)
      fail_msg("there is no mode at %.9g Hz", t->modes[i].frequency);
    else
      used[match] = 1;
  }
}
