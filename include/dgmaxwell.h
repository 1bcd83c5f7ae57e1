/** dgmaxwell: a discontinuous Galerkin time-domain solver for Maxwell's equations.
 *
 *  context -> mesh -> problem -> solver -> run. Each object borrows the one that it was made from,
 *  so destroy them in the reverse order. Destroy accepts NULL.
 *
 *  Every quantity is in SI units and every index counts from 0. A call that can fail returns a
 *  status and leaves a message in the context. The library never prints, exits or keeps global
 *  state. One thread at a time may use a context and the objects made from it. */
#ifndef DGMAXWELL_H
#define DGMAXWELL_H

#include "dgmaxwell/case.h"
#include "dgmaxwell/context.h"
#include "dgmaxwell/currents.h"
#include "dgmaxwell/embedding.h"
#include "dgmaxwell/material.h"
#include "dgmaxwell/mesh.h"
#include "dgmaxwell/operator.h"
#include "dgmaxwell/plane_wave.h"
#include "dgmaxwell/problem.h"
#include "dgmaxwell/results.h"
#include "dgmaxwell/run.h"
#include "dgmaxwell/solver.h"
#include "dgmaxwell/spectra.h"
#include "dgmaxwell/walls.h"

#endif
