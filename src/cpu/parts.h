/* One part of the system in the engine's precision and layout: its two vectors, and the tables that
 * a sweep streams through. */
#ifndef DGM_CPU_PARTS_H
#define DGM_CPU_PARTS_H

#include "core/base/arena.h"
#include "cpu/kernels/kernels.h"
#include "cpu/team.h"

/* Returns the bytes taken that do not grow with the mesh. */
int64_t dgm_cpu_part_lay_out(dgm_cpu_part *part, const dgm_system *system, dgm_shape shape,
                             bool single, int vector_bytes, dgm_arena *arena);

void dgm_cpu_part_fill(dgm_cpu_part *part, const dgm_team *team);

/* A task whose items are the blocks that hold `slots` slots. */
dgm_task dgm_cpu_part_task(const dgm_cpu_part *part, int32_t slots,
                           void (*work)(void *, int64_t, int64_t), void *data);

#endif
