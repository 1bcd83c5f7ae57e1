#include "support/blocks.h"

#include <string.h>

#include "core/base/numbers.h"

static int everywhere(const double place[3]) {
  (void)place;
  return 1;
}

rig blocks_create(blocks recipe) {
  dgrun_cavity box = {0};
  mixed_recipe mesh = {.mix = recipe.mix,
                       .geometry_order = recipe.warp > 0 ? 2 : 1,
                       .warp = recipe.warp,
                       .keeps_x = true,
                       .region_at = recipe.region_at ? recipe.region_at : everywhere};
  memcpy(box.size, recipe.size, sizeof box.size);
  memcpy(mesh.cells, recipe.cells, sizeof mesh.cells);
  rig r = rig_create_in(box, recipe.order, &mesh);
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
