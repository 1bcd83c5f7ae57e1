/* The excitation's currents as terms of dy/dt. */
#ifndef DGM_SCHEME_SOURCES_H
#define DGM_SCHEME_SOURCES_H

#include "core/scheme/discretisation.h"

dgm_status dgm_fill_source_terms(dgm_discretisation *discretisation);

#endif
