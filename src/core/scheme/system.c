#include "core/scheme/system.h"

#include <stdlib.h>

#include "core/base/numbers.h"

int32_t dgm_system_slots_with_ghosts(int32_t end) {
  return (int32_t)dgm_round_up(end, DGM_SLOT_ALIGNMENT) + DGM_SLOT_ALIGNMENT;
}

dgm_status dgm_system_allocate_slots(dgm_context *context, dgm_system *system) {
  DGM_TRY(DGM_NEW(context, system->links, system->slot_count));
  DGM_TRY(DGM_NEW(context, system->metrics, system->slot_count));
  DGM_TRY(DGM_NEW(context, system->medium_of, system->slot_count));
#pragma omp parallel for if (system->slot_count > DGM_WORTH_THREADS)
  for (int32_t slot = 0; slot < system->slot_count; slot++) {
    for (int f = 0; f < 4; f++) system->links[slot][f] = dgm_system_wall(system);
    system->metrics[slot][0] = system->metrics[slot][3] = system->metrics[slot][5] = 1;
  }
  return DGM_OK;
}

void dgm_system_free(dgm_system *system) {
  free(system->groups);
  free(system->links);
  free(system->metrics);
  free(system->medium_of);
  free(system->media);
  free(system->terms);
  free(system->term_rates);
  free(system->probe_slots);
  free(system->probe_weights);
  *system = (dgm_system){0};
}
