/* Cavities built of rectangular cells, and the modes of a plain box. */
#ifndef DGM_TESTS_BLOCKS_H
#define DGM_TESTS_BLOCKS_H

#include "support/trip.h"

typedef struct blocks {
  int order, cells[3];
  double size[3];
  /* The region, 1 or 2, of the cell at a place in the unit cube, or 0 for metal. NULL fills all
   * with region 1. */
  int (*region_at)(const double place[3]);
  mix_kind mix;
  double warp; /* As in mixed_recipe, but the planes between cells in x stay where they are. */
} blocks;

/* Vacuum inside PEC walls, whose resonances are asked for. Surface 2 is the far end in x. */
rig blocks_create(blocks recipe);

typedef struct spectrum {
  int count;
  double frequencies[512];
} spectrum;

/* Adds the frequencies of an empty metal box up to `highest`, degenerate ones as often as they are.
 */
void spectrum_add_box(spectrum *s, const double size[3], double highest);

/* Every frequency in the band has been found, and nothing has been that is not in the spectrum, or
 * more often than it is there. */
void assert_spectrum(const trip *t, const spectrum *s, const double band[2], double tolerance);

#endif
