/* A folded operator in the order in which the back ends step it.
 *
 * Elements sit in slots, sorted into groups of one pattern, and in a group by their block. A
 * group's unknowns, links and scales are each laid out as [tile][item][lane], where a tile is
 * `lanes` consecutive slots and the back end chooses 1 or DGM_TILE_SLOTS lanes. */
#ifndef DGM_OPERATOR_SYSTEM_H
#define DGM_OPERATOR_SYSTEM_H

#include "core/operator/operator.h"
#include "core/operator/source_entry.h"

/* Every group is padded to a multiple of this many slots. */
enum { DGM_TILE_SLOTS = 32 };

typedef struct dgm_slot_group {
  const dgm_sparsity *pattern;
  bool is_shared; /* Or else each slot has a block to itself. */
  int32_t slots, blocks;
  int32_t first_slot, first_block;
  int64_t first_unknown, first_link, first_scale;
} dgm_slot_group;

typedef struct dgm_used_block {
  int32_t stored, members;
} dgm_used_block;

typedef struct dgm_operator_system {
  const dgm_operator *op;
  DGM_LIST(dgm_slot_group) groups;
  dgm_used_block *blocks; /* Within a group, by increasing number of members. */
  int32_t *element_of;    /* [slot] */
  int64_t padded_unknowns, padded_links, padded_scales;
  int64_t source_count;
  dgm_source_entry *sources; /* Sorted by unknown. */
} dgm_operator_system;

/* What depends on the lanes. A position is an index into a state vector. */
typedef struct dgm_slot_tables {
  uint32_t *positions; /* [unknown] */
  uint32_t *links;     /* [padded_links]: positions. */
  double *scales;      /* [padded_scales] */
} dgm_slot_tables;

/* All the operator's elements are folded. Release the system on failure too. */
dgm_status dgm_operator_system_build(const dgm_operator *op, dgm_operator_system *system);
void dgm_operator_system_free(dgm_operator_system *system);

void dgm_slot_tables_lay_out(dgm_slot_tables *tables, const dgm_operator_system *system,
                             dgm_arena *arena);

/* Leaves the padding as it is, which must be zero. */
void dgm_slot_tables_fill(const dgm_slot_tables *tables, const dgm_operator_system *system,
                          int lanes, int threads);

#endif
