#include "core/scheme/system.h"

#include <stdlib.h>

#include "core/base/numbers.h"

int64_t dgm_system_unknowns(const dgm_system *system) {
  int64_t unknowns = 0;
  for (const dgm_part *part = system->parts; part < system->parts + DGM_CELL_SHAPES; part++)
    unknowns += dgm_part_cells(part) * dgm_part_slot_values(part);
  return unknowns;
}

dgm_status dgm_part_check_size(dgm_context *context, dgm_shape shape, int64_t slots) {
  const int64_t most = (1L << (32 - dgm_link_bits(shape))) - (DGM_GROUPS + 1L) * DGM_SLOT_ALIGNMENT;
  if (slots <= most) return DGM_OK;
  return dgm_fail(context, DGM_ERR_MEMORY,
                  "one solver takes %.3g cells of the shape %s, and the mesh needs %.3g; "
                  "use fewer, at a higher order",
                  (double)most, dgm_topologies[shape].name, (double)slots);
}

dgm_status dgm_part_allocate(dgm_context *context, dgm_part *part) {
  const dgm_shape shape = part->reference->shape;
  const int faces = part->reference->faces;
  DGM_TRY(dgm_part_check_size(context, shape, dgm_part_cells(part)));
  for (dgm_group *group = part->groups; group < part->groups + DGM_GROUPS; group++) {
    group->first = part->slot_count;
    part->slot_count += (int32_t)dgm_round_up(group->count, DGM_SLOT_ALIGNMENT);
  }
  part->ghost_count = DGM_SLOT_ALIGNMENT;
  const int64_t slots = part->slot_count;
  DGM_TRY(DGM_NEW(context, part->links, slots * faces));
  DGM_TRY(DGM_NEW(context, part->metrics, slots));
  DGM_TRY(DGM_NEW(context, part->medium_of, slots));
  if (shape != DGM_TET) DGM_TRY(DGM_NEW(context, part->face_metrics, slots * faces));
#pragma omp parallel for if (slots > DGM_WORTH_THREADS)
  for (int64_t slot = 0; slot < slots; slot++) {
    for (int f = 0; f < faces; f++)
      part->links[slot * faces + f] = dgm_link(shape, part->slot_count, DGM_VIEWS_PER_FACE * f);
    part->metrics[slot][0] = part->metrics[slot][3] = part->metrics[slot][5] = 1;
  }
  return DGM_OK;
}

void dgm_system_free(dgm_system *system) {
  for (dgm_part *part = system->parts; part < system->parts + DGM_CELL_SHAPES; part++) {
    free(part->links);
    free(part->metrics);
    free(part->face_metrics);
    free(part->medium_of);
    free(part->laws);
    free(part->terms);
    free(part->term_rates);
  }
  free(system->media);
  free(system->extras);
  free(system->tensors);
  free(system->ghosts);
  free(system->seams);
  free(system->seam_values);
  free(system->rays);
  free(system->probes);
  free(system->probe_weights);
  free(system->transform.taps);
  free(system->transform.turns);
  *system = (dgm_system){0};
}
