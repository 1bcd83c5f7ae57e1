/* The running Fourier transform on the CPU. */
#ifndef DGM_CPU_TRANSFORM_H
#define DGM_CPU_TRANSFORM_H

#include "cpu/parts.h"
#include "cpu/team.h"

void dgm_cpu_tap(dgm_team *team, const dgm_transform *transform,
                 const dgm_transform_buffers *buffers, const dgm_cpu_part *parts, int row);
void dgm_cpu_fold(dgm_team *team, const dgm_transform *transform,
                  const dgm_transform_buffers *buffers, int rows);

#endif
