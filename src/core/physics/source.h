/* A source: a name, a waveform, and a layout in space that only its kind understands. */
#ifndef DGM_PHYSICS_SOURCE_H
#define DGM_PHYSICS_SOURCE_H

#include <stddef.h>

#include "core/base/context.h"
#include "dgmaxwell/problem.h"

struct dgm_excitation;
struct dgm_references;
struct dgm_site;

typedef struct dgm_source dgm_source;

typedef struct dgm_source_kind {
  const char *unit; /* Of the waveform, such as "A m". */
  /* A unit of the waveform makes fields of about ohms * length^length_power V/m. */
  double ohms;
  int length_power;
  /* Appends its currents. The excitation's signal of the same index is its waveform. NULL if it
   * acts through the flux. */
  dgm_status (*add_currents)(const dgm_problem *problem, const struct dgm_references *references,
                             int source, struct dgm_excitation *excitation);
  void (*describe)(const dgm_source *source, char *text, size_t room);
  /* Sets the resolution's source_distance and source_clearance, if this source is nearer to the
   * probe than the one they stand for. NULL if its fields hold everywhere. */
  dgm_status (*approach)(const dgm_problem *problem, const dgm_source *source,
                         const struct dgm_site *probe, dgm_resolution *resolution);
} dgm_source_kind;

struct dgm_source {
  char *name;
  const dgm_source_kind *kind;
  void *layout;          /* One allocation. */
  dgm_waveform waveform; /* Owns its arrays. */
  double top_frequency;  /* Of the waveform's spectrum; zero for a pulse. */
};

/* Checks a user's arguments and allocates the layout, which the caller frees, on failure too. */
typedef dgm_status dgm_layout_fn(const dgm_problem *problem, const void *arguments, void **layout);

/* The whole of a public call that adds a source. A NULL waveform is the pulse with amplitude 1. */
dgm_status dgm_problem_add_source(dgm_problem *problem, const char *name,
                                  const dgm_source_kind *kind, dgm_layout_fn *lay_out,
                                  const void *arguments, const dgm_waveform *waveform);
void dgm_source_free(dgm_source *source);

/* Passes a status on, with the source's name before the message of a failure. */
dgm_status dgm_name_source(const dgm_problem *problem, int source, dgm_status status);

/* Of the band and of the sources' spectra; zero if neither is known. */
double dgm_problem_top_frequency(const dgm_problem *problem);

/* For a user's vectors, where `what` is a name such as "direction". */
dgm_status dgm_check_vector(dgm_context *context, const char *what, const double vector[3]);
dgm_status dgm_unit_vector(dgm_context *context, const char *what, const double vector[3],
                           double unit[3]);

#endif
