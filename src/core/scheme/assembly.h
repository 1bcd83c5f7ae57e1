/* The tables of L: each cell's slot, geometry, links and medium. */
#ifndef DGM_SCHEME_ASSEMBLY_H
#define DGM_SCHEME_ASSEMBLY_H

#include "core/scheme/discretisation.h"

/* On `count` listed elements, or with no list on all. A face towards an element that is left out
 * sees a zero field with its flux unchanged, so the result is a diagonal block of L. Release it on
 * failure too. It must not move. */
dgm_status dgm_assemble(const dgm_discretisation *discretisation, int32_t count,
                        const int32_t *elements, dgm_assembly *assembly);
void dgm_assembly_free(dgm_assembly *assembly);

#endif
