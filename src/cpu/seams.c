#include "cpu/seams.h"

static bool has_one_metric(const dgm_system *system, const dgm_seam *seam) {
  const double *metrics = system->seam_values + seam->metrics;
  for (int i = 3; i < 3 * seam->points; i++)
    if (metrics[i] != metrics[i - 3]) return false;
  return true;
}

static bool share_matrices(const dgm_seam *a, const dgm_seam *b) {
  return a->own_values == b->own_values && a->far_values == b->far_values &&
         a->projection == b->projection;
}

static const double *take_matrix(const dgm_system *system, const dgm_seam *seam, dgm_arena *arena) {
  const int64_t own = dgm_side_nodes(system, seam->own), far = dgm_side_nodes(system, seam->far);
  const double *values = system->seam_values;
  double *matrix;
  if (!DGM_TAKE(arena, matrix, own * (own + far))) return NULL;
  for (int64_t i = 0; i < own; i++)
    for (int64_t q = 0; q < seam->points; q++) {
      const double weight = values[seam->projection + i * seam->points + q];
      double *row = matrix + i * (own + far);
      for (int k = 0; k < own; k++) row[k] -= weight * values[seam->own_values + q * own + k];
      for (int k = 0; k < far; k++) row[own + k] += weight * values[seam->far_values + q * far + k];
    }
  return matrix;
}

dgm_shortcuts dgm_take_shortcuts(const dgm_system *system, dgm_arena *arena) {
  dgm_shortcuts shortcuts = {0};
  const dgm_seam *examples[DGM_MAX_SHORTCUTS];
  int kinds = 0;
  DGM_TAKE(arena, shortcuts.kind_of, system->seam_count);
  for (int32_t s = 0; s < system->seam_count; s++) {
    const dgm_seam *seam = &system->seams[s];
    int kind = has_one_metric(system, seam) ? 0 : DGM_MAX_SHORTCUTS;
    while (kind < kinds && !share_matrices(seam, examples[kind])) kind++;
    if (kind == kinds && kinds < DGM_MAX_SHORTCUTS) {
      examples[kinds++] = seam;
      shortcuts.matrices[kind] = take_matrix(system, seam, arena);
    }
    if (shortcuts.kind_of) shortcuts.kind_of[s] = (uint8_t)kind;
  }
  return shortcuts;
}
