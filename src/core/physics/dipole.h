/* A point current, as currents in the elements around it. */
#ifndef DGM_PHYSICS_DIPOLE_H
#define DGM_PHYSICS_DIPOLE_H

#include "core/physics/excitation.h"
#include "core/physics/spread.h"

typedef struct dgm_dipole {
  dgm_site site;       /* Without a name. */
  double direction[3]; /* Of unit length. */
} dgm_dipole;

extern const dgm_source_kind dgm_dipole_kind;

enum { DGM_MOST_DRIVES = 4 };

/* A current moment, as a weighted sum of the excitation's signals. */
typedef struct dgm_drive {
  int count, signals[DGM_MOST_DRIVES];
  double weights[DGM_MOST_DRIVES];
} dgm_drive;

typedef struct dgm_placing {
  int sides;         /* More than one on a sheet or between materials. */
  bool is_cancelled; /* By its image in a wall. */
} dgm_placing;

/* Adds a dipole's currents. `spread` is room to work in, which many dipoles may share. */
dgm_status dgm_dipole_spread(const dgm_problem *problem, const dgm_dipole *dipole,
                             const dgm_drive *drive, dgm_spread *spread, dgm_excitation *excitation,
                             dgm_placing *placing);

/* Sets the source_clearance for a dipole at the site, given the probe's element_size. */
dgm_status dgm_dipole_clearance(const dgm_problem *problem, const dgm_site *site,
                                dgm_resolution *resolution);

/* For an electric current that its image cancels. */
void dgm_warn_of_silence(dgm_context *context, const char *source);

#endif
