/* From a record to the resonances in its band, and to how sure those are. */
#ifndef DGM_MONITORS_MODES_H
#define DGM_MONITORS_MODES_H

#include "core/monitors/record.h"
#include "dgmaxwell/run.h"

typedef struct dgm_modes {
  int count;
  dgm_resonance *list; /* By frequency. Release it with free(). */
  /* The largest error over its tolerance, of all that is or may hide a mode in the band. */
  double doubt;
  double doubtful_frequency; /* Where that is, in Hz. */
  double fleeting_q; /* The highest Q of what died away unresolved in the band; 0 if nothing did. */
} dgm_modes;

/* Replaces `modes`. `volume` is the domain's. A positive `lowest` ends the band after that many of
 * them. */
dgm_status dgm_modes_find(const dgm_record *record, double volume, int lowest, dgm_modes *modes);

#endif
