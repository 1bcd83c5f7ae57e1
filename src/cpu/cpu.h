/* The CPU's instruction sets. An engine takes the best that the machine has. */
#ifndef DGM_CPU_CPU_H
#define DGM_CPU_CPU_H

#include "core/stepping/mesh_engine.h"
#include "cpu/kernels/kernels.h"
#include "cpu/operator/kernel.h"

typedef struct dgm_instruction_set {
  const char *name;
  int vector_bytes;
  dgm_stage_kernel *const *stages[2]; /* By dgm_precision, then by dgm_shape. */
  dgm_energy_kernel *energy;
  dgm_ghost_kernel *fill_ghosts;
  dgm_operator_kernel *operator_stage[2]; /* By dgm_precision. */
} dgm_instruction_set;

/* Those that this machine runs, the best at rank 0; NULL past the last. */
const dgm_instruction_set *dgm_cpu_instruction_set(int rank);

/* The engines' create(), with any of them. */
dgm_status dgm_cpu_create(dgm_context *context, const dgm_instruction_set *set,
                          const dgm_system *system, const dgm_plan *plan, dgm_loan loan,
                          dgm_engine **engine);
dgm_status dgm_cpu_operator_create(dgm_context *context, const dgm_instruction_set *set,
                                   const dgm_operator_system *system, const dgm_plan *plan,
                                   dgm_loan loan, dgm_engine **engine);

#endif
