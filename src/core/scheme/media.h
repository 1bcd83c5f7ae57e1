/* Materials and walls as the coefficients of the flux. */
#ifndef DGM_SCHEME_MEDIA_H
#define DGM_SCHEME_MEDIA_H

#include "core/scheme/discretisation.h"

/* Fills the system's media and medium_of, with one medium for all elements that are alike. */
dgm_status dgm_collect_media(dgm_discretisation *discretisation);

#endif
