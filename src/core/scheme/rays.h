/* The incident field on the seams through which it comes in. */
#ifndef DGM_SCHEME_RAYS_H
#define DGM_SCHEME_RAYS_H

#include "core/scheme/faces.h"

/* What a cell's face adds to its far trace, in incident fields: 1 if the cell holds the total field
 * and the far side the scattered field, -1 the other way round, and otherwise 0. */
int dgm_incident_share(const dgm_discretisation *discretisation, const dgm_cell *cell,
                       const dgm_facing *facing);

/* Fills [point][wave] for a seam that has its metrics and coupling. */
void dgm_fill_rays(const dgm_assembly *assembly, const dgm_seam *seam, const dgm_rule *rule,
                   int share, dgm_ray *rays);

#endif
