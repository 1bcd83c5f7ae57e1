#include "support/coupling.h"

#include <stdlib.h>

#include "core/base/numbers.h"

rig rig_create_busy(int order, bool is_curved) {
  rig r = rig_create((rig_recipe){.order = order,
                                  .cells = {2, 2, 2},
                                  .mix = MIX_ALL,
                                  .shuffle = 5,
                                  .geometry_order = 1 + is_curved,
                                  .warp = is_curved ? 0.1 : 0});
  rig_add_media(&r);
  rig_add_sources(&r);
  rig_add_probes(&r);
  return r;
}

int64_t rig_field_size(const rig *r, int64_t elements) {
  return 3 * elements * r->plan.nodes_per_element;
}

double *noise_array(int64_t count, double scale, uint64_t seed) {
  double *values = calloc(count, sizeof *values);
  if (!values) abort();
  for (int64_t i = 0; i < count; i++) values[i] = scale * dgm_noise(dgm_mix(seed) + i);
  return values;
}

double rig_strong_current(const rig *r) { return DGM_EPS0 / r->plan.time_step; }

void assert_same_bits(rig_values got, rig_values wanted) {
  assert_true(rig_distance(got, wanted) == 0);
  free(got.values);
}

void assert_close_values(rig_values got, rig_values wanted, double tolerance) {
  assert_below(rig_distance(got, wanted), tolerance);
  free(got.values);
}
