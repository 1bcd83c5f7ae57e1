/* The exact fields of a dipole in a closed box, from its images. Lengths count in cells. */
#ifndef DGM_TESTS_IMAGES_H
#define DGM_TESTS_IMAGES_H

#include "dgmaxwell.h"

typedef struct point_source {
  double at[3], direction[3];
  double duration; /* Of its pulse, in cells of travel. Zero for no source. */
} point_source;

/* It starts at the origin. */
typedef struct image_box {
  double sides[3];
  dgm_boundary walls;
  int periodic_axes; /* From x on; the others have those walls. */
} image_box;

enum { PULSE_ROWS = 200 };

typedef struct pulse_samples {
  double times[PULSE_ROWS], values[PULSE_ROWS];
} pulse_samples;

/* The current of a source of that duration, as a table that points into `samples`. */
dgm_waveform tabulate_pulse(double duration, double seconds_per_cell, pulse_samples *samples);

/* Adds E over the medium's impedance, and H, both times the square of a cell. */
void add_images(const image_box *box, const point_source *s, const double probe[3], double travel,
                double fields[2][3]);

#endif
