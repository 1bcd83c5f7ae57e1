/* A loss tangent or a measured index, as poles that hold over the problem's band. */
#ifndef DGM_PHYSICS_DISPERSION_H
#define DGM_PHYSICS_DISPERSION_H

#include "core/physics/pole_fit.h"
#include "core/physics/problem.h"
#include "dgmaxwell/material.h"

/* Both append to the details' poles, which have room for DGM_MOST_FITTED_POLES more, and leave in
 * the material what remains at high frequency. */
dgm_status dgm_fit_loss_tangent(const dgm_problem *problem, double tangent, dgm_material *material,
                                dgm_details *details);
dgm_status dgm_fit_table(const dgm_problem *problem, int count, const dgm_measured_index *table,
                         dgm_material *material, dgm_details *details);

#endif
