/* The discrete equations y' = L y + f(t) as host tables: all that a back end is told.
 *
 * Everything is dimensionless here: light speed and the vacuum impedance are 1. The cells of each
 * shape form a part, where they sit in slots, sorted by group and along a space-filling curve. The
 * coefficients of a slot are exchanged as doubles in the order [component][node][E, H]; a back end
 * may store them as it likes. */
#ifndef DGM_SCHEME_SYSTEM_H
#define DGM_SCHEME_SYSTEM_H

#include "core/element/reference.h"
#include "core/scheme/law.h"
#include "core/scheme/transform.h"

/* Groups start at multiples of this. The slots that pad them have valid tables and stay zero. */
enum { DGM_SLOT_ALIGNMENT = 128 };

/* Slots that one kernel steps. */
typedef struct dgm_group {
  int32_t first, count;
} dgm_group;

/* An affine cell has one metric. A curved one, which is any other, has one at each quadrature point
 * and applies dgm_rate() there, between DGM_TO_POINTS and DGM_FROM_POINTS. That is the
 * weight-adjusted inverse of its mass matrix (Chan, Hewett and Warburton, 2017).
 *
 * A rich cell has a dgm_law as well. In this order, both rich and curved slots are consecutive. */
typedef enum dgm_group_index {
  DGM_AFFINE,
  DGM_RICH_AFFINE,
  DGM_RICH_CURVED,
  DGM_CURVED,
  DGM_GROUPS
} dgm_group_index;

static inline bool dgm_group_is_curved(int group) { return group >= DGM_RICH_CURVED; }
static inline bool dgm_group_is_rich(int group) {
  return group == DGM_RICH_AFFINE || group == DGM_RICH_CURVED;
}

enum { DGM_LAW_RUN = 8, DGM_NO_TENSOR = -1 };

/* What a rich cell does to the rate that dgm_rate() gives it: each extra variable in turn, then the
 * medium's loss, then its tensor; sources come last. Extra variables fill slots of their own in
 * both vectors, with variable m at first_slot + DGM_LAW_RUN * m. The slots of an aligned run of
 * that length have the same extra_count, and consecutive first slots. */
typedef struct dgm_law {
  int32_t first_extra, extra_count; /* In the system's extras. */
  int32_t first_slot;
  int32_t tensor;
} __attribute__((aligned(16))) dgm_law;

/* A cell's material and its coupling through each face, as (E, H) pairs for pointwise.h.
 * Cells share these, so a uniform mesh reads a handful from cache. */
typedef struct dgm_coupling {
  double central[2], penalty[2];
} dgm_coupling;

typedef struct dgm_medium {
  double response[2]; /* 1 / eps and -1 / mu. */
  double loss[2];     /* sigma / eps and 0. */
  dgm_coupling faces[DGM_MAX_FACES];
} dgm_medium;

/* A source's share of dy/dt in one slot, to be multiplied by its signal's amplitude. */
typedef struct dgm_source_term {
  int32_t slot, signal;
} dgm_source_term;

typedef struct dgm_part {
  const dgm_reference *reference; /* NULL if the mesh has no such cells. */
  dgm_group groups[DGM_GROUPS];   /* Any may be empty. */
  /* Both are multiples of DGM_SLOT_ALIGNMENT. Ghosts are slots behind the others, with coefficients
   * but no tables, which no stage steps. Walls link to the first, which stays zero. */
  int32_t slot_count, ghost_count;
  uint32_t *links; /* [slot][face]: see dgm_link(). */
  /* [slot]: products of the edges over the determinant. In a curved tetrahedron they serve only
   * dgm_face_metric(), and in other curved cells nothing. */
  double (*metrics)[6];
  double (*face_metrics)[3]; /* [slot][face], in its own view; NULL for tetrahedra. */
  int32_t *medium_of;        /* [slot] */
  dgm_law *laws;             /* [slot from the first rich one] */
  int32_t extra_slot_count;
  int32_t term_count;
  dgm_source_term *terms; /* Sorted by slot. */
  double *term_rates;     /* [term][a slot's coefficients] */
} dgm_part;

/* A slot's face, in one of its reference's views. */
typedef struct dgm_side {
  int32_t slot;
  uint8_t shape, view;
} dgm_side;

/* A plane wave at one point of a seam. */
typedef struct dgm_ray {
  double flux[2][2]; /* What a unit of its signal adds there, */
  double delay;      /* so many seconds later. */
  int32_t signal;
} dgm_ray;

/* A face, or half of one, that a link cannot express: between unlike shapes or bases, a curved
 * wall that absorbs, a conductor, a resistive sheet, or where plane waves come in. Its flux is
 * taken at quadrature points before each stage. Offsets lead into seam_values. */
typedef struct dgm_seam {
  dgm_side own, far;
  int32_t points;
  bool is_direct; /* With one basis and one metric, the flux may be taken on the coefficients. */
  int64_t own_values, far_values; /* [point][the view's nodes]: a trace's values. */
  int64_t projection;             /* [the own view's nodes][point] */
  int64_t metrics;                /* [point][3] */
  dgm_coupling coupling;
  double turns[2][3]; /* The jump in each component that stands for a unit flux along each axis. */
  int32_t waves, rungs;
  int64_t first_ray; /* [point][wave] */
  /* A conductor's rungs each keep a current at every point, in both of the engine's vectors. */
  int64_t ladder;        /* [rung][rate, resistance] */
  int64_t first_current; /* [rung][axis][point] */
} dgm_seam;

/* A ghost hands the flux of its seams to their cell, as a jump whose central flux it is. On the
 * nodes of that face, it holds the cell's own coefficients plus each seam's projected flux times
 * `turns`. */
typedef struct dgm_ghost {
  int32_t slot; /* In the part of its seams' own side. */
  int32_t first_seam, seam_count;
} dgm_ghost;

typedef struct dgm_probe {
  int32_t shape, slot;
} dgm_probe;

typedef struct dgm_system dgm_system;

struct dgm_system {
  int order, most_nodes;
  dgm_part parts[DGM_CELL_SHAPES];
  /* Fills [point][6] for any slot of a curved group, padding too, from any thread. These are not
   * kept on the host, as they take half as much memory as the fields. */
  void (*point_metrics)(const dgm_system *system, dgm_shape shape, int32_t slot,
                        double (*metrics)[6]);
  /* For Cartesian fields on a device. An element's place is its first slot times DGM_SHAPE_COUNT,
   * plus its shape. Edges are [3][3][node], in metres, at a cell's first `nodes` nodes. */
  int32_t element_count;
  uint32_t (*place_of)(const dgm_system *system, int32_t element);
  void (*node_edges)(const dgm_system *system, dgm_shape shape, int32_t slot, int nodes,
                     double *edges);
  int32_t medium_count;
  dgm_medium *media;
  int32_t extra_count, tensor_count;
  dgm_extra *extras;
  dgm_tensor *tensors;

  int32_t ghost_count, seam_count;
  dgm_ghost *ghosts;
  dgm_seam *seams;
  int64_t seam_value_count;
  double *seam_values;
  int64_t ray_count, ladder_current_count;
  dgm_ray *rays;

  int32_t signal_count, probe_count;
  dgm_probe *probes;
  double *probe_weights; /* [probe][most_nodes] */
  dgm_transform transform;
};

enum { DGM_MAX_SEAM_POINTS = 289 }; /* On half a quadrilateral at order 8. */

/* A link is the far slot above these many bits, and its view below. Tetrahedra meet in their own
 * views, so they give only the face. Prisms never meet with the edge of one along the line of the
 * other. */
DGM_CONSTEXPR int dgm_link_bits(dgm_shape shape) { return shape == DGM_TET ? 2 : 6; }

DGM_CONSTEXPR uint32_t dgm_link(dgm_shape shape, int32_t slot, int view) {
  return (uint32_t)slot << dgm_link_bits(shape) |
         (shape == DGM_TET ? view / DGM_VIEWS_PER_FACE : view);
}

DGM_CONSTEXPR int32_t dgm_link_slot(dgm_shape shape, uint32_t link) {
  return (int32_t)(link >> dgm_link_bits(shape));
}

DGM_CONSTEXPR int dgm_link_view(dgm_shape shape, uint32_t link) {
  return (int)(shape == DGM_TET ? link % 4 * DGM_VIEWS_PER_FACE : link % 64);
}

static inline int64_t dgm_part_slot_values(const dgm_part *part) {
  return part->reference ? 6 * (int64_t)part->reference->nodes : 0;
}

static inline int64_t dgm_part_cells(const dgm_part *part) {
  int64_t cells = 0;
  for (int group = 0; group < DGM_GROUPS; group++) cells += part->groups[group].count;
  return cells;
}

static inline int32_t dgm_part_first_curved(const dgm_part *part) {
  return part->groups[DGM_RICH_CURVED].first;
}

static inline int32_t dgm_part_rich_slots(const dgm_part *part) {
  return part->groups[DGM_CURVED].first - part->groups[DGM_RICH_AFFINE].first;
}

/* NULL unless the slot is rich. */
static inline const dgm_law *dgm_part_law(const dgm_part *part, int32_t slot) {
  const int32_t index = slot - part->groups[DGM_RICH_AFFINE].first;
  return index >= 0 && index < dgm_part_rich_slots(part) ? &part->laws[index] : NULL;
}

#ifdef __cplusplus
extern "C" {
#endif

int64_t dgm_system_unknowns(const dgm_system *system);

/* Fails if links cannot number that many slots. */
dgm_status dgm_part_check_size(dgm_context *context, dgm_shape shape, int64_t slots);

/* Places the groups, given their counts, and allocates their tables with every slot as padding:
 * walled in, and of medium 0. */
dgm_status dgm_part_allocate(dgm_context *context, dgm_part *part);

/* Releases every table; the references are only borrowed. */
void dgm_system_free(dgm_system *system);

#ifdef __cplusplus
}
#endif
#endif
