#include "cpu/parts.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LANES = 8 };

static int64_t end_of_curved(const dgm_part *host) {
  return host->groups[DGM_CURVED].first + dgm_round_up(host->groups[DGM_CURVED].count, MOST_LANES);
}

int64_t dgm_cpu_part_lay_out(dgm_cpu_part *part, const dgm_system *system, dgm_shape shape,
                             bool single, int vector_bytes, dgm_arena *arena) {
  const dgm_part *host = &system->parts[shape];
  const dgm_reference *r = host->reference;
  const int lanes = vector_bytes / (int)(2 * (single ? sizeof(float) : sizeof(double)));
  const int64_t start = arena->used, slots = host->slot_count;
  const int64_t curved = end_of_curved(host) - dgm_part_first_curved(host);
  *part = (dgm_cpu_part){.system = system, .host = host};
  DGM_TAKE(arena, part->pattern, 1);
  if (part->pattern) dgm_pattern_fill(r, vector_bytes, part->pattern);
  if (shape != DGM_TET) part->line = dgm_take_line_matrices(&r->factors[1], single, arena);
  if (shape != DGM_HEX && curved > 0)
    part->simplex = dgm_take_simplex_matrices(r->factors, single, arena);
  const int64_t workspace = arena->used - start;

  DGM_TAKE(arena, part->links, slots * r->faces);
  DGM_TAKE(arena, part->distant, slots);
  DGM_TAKE(arena, part->medium_of, slots);
  part->metrics = dgm_pairs_take(arena, single, lanes, 3, slots);
  part->face_metrics =
      dgm_pairs_take(arena, single, lanes, host->face_metrics ? 2 * r->faces : 0, slots);
  part->point_metrics = dgm_pairs_take(arena, single, lanes, 3 * r->rule.count, curved);
  for (int v = 0; v < 2; v++) {
    part->vectors[v] =
        dgm_pairs_take(arena, single, lanes, 3 * r->nodes, slots + host->ghost_count);
    part->extras[v] = dgm_pairs_take(arena, single, lanes, 3 * r->nodes, host->extra_slot_count);
  }
  return workspace;
}

dgm_task dgm_cpu_part_task(const dgm_cpu_part *part, int32_t slots,
                           void (*work)(void *, int64_t, int64_t), void *data) {
  const int lanes = part->vectors[0].lanes;
  return (dgm_task){.work = work,
                    .data = data,
                    .items = dgm_round_up(slots, lanes) / lanes,
                    .item_values = lanes * dgm_part_slot_values(part->host)};
}

static void fill_links(const dgm_cpu_part *part, int32_t slot) {
  const dgm_reference *r = part->host->reference;
  const int64_t reach = DGM_REACH_BYTES / dgm_pairs_slot_bytes(&part->vectors[0]);
  for (int face = 0; face < r->faces; face++) {
    const int64_t at = (int64_t)slot * r->faces + face;
    part->links[at] = part->host->links[at];
    const int32_t far = dgm_link_slot(r->shape, part->links[at]);
    if (far != part->host->slot_count && abs(far - slot) > reach) part->distant[slot] |= 1U << face;
  }
}

static void fill_metrics(const dgm_cpu_part *part, int32_t slot) {
  const dgm_part *host = part->host;
  const dgm_reference *r = host->reference;
  dgm_pairs_set(&part->metrics, slot, host->metrics[slot]);
  if (host->face_metrics) {
    double padded[DGM_MAX_FACES][4] = {{0}};
    for (int face = 0; face < r->faces; face++)
      memcpy(padded[face], host->face_metrics[(int64_t)slot * r->faces + face],
             sizeof *host->face_metrics);
    dgm_pairs_set(&part->face_metrics, slot, (const double *)padded);
  }
  if (slot < dgm_part_first_curved(host) || slot >= end_of_curved(host)) return;
  double at_points[DGM_MAX_POINTS][6];
  part->system->point_metrics(part->system, r->shape, slot, at_points);
  dgm_pairs_set(&part->point_metrics, slot - dgm_part_first_curved(host),
                (const double *)at_points);
}

/* Of the block that starts with this law. */
static void clear_extras(const dgm_cpu_part *part, const dgm_law *law) {
  const int64_t slot_bytes = dgm_pairs_slot_bytes(&part->extras[0]);
  for (int64_t m = 0; law && m < law->extra_count; m++)
    for (int v = 0; v < 2; v++)
      memset((char *)part->extras[v].data + (law->first_slot + DGM_LAW_RUN * m) * slot_bytes, 0,
             part->extras[v].lanes * slot_bytes);
}

static void fill_blocks(void *data, int64_t first_block, int64_t end_block) {
  const dgm_cpu_part *part = data;
  const dgm_part *host = part->host;
  const int lanes = part->vectors[0].lanes;
  const int64_t first = first_block * lanes, end = end_block * lanes;
  const int64_t slot_bytes = dgm_pairs_slot_bytes(&part->vectors[0]);
  for (int v = 0; v < 2; v++)
    memset((char *)part->vectors[v].data + first * slot_bytes, 0, (end - first) * slot_bytes);
  for (int32_t slot = (int32_t)first; slot < end; slot += lanes)
    clear_extras(part, dgm_part_law(host, slot));
  for (int32_t slot = (int32_t)first; slot < end; slot++) {
    fill_links(part, slot);
    part->medium_of[slot] = host->medium_of[slot];
    fill_metrics(part, slot);
  }
}

void dgm_cpu_part_fill(dgm_cpu_part *part, const dgm_team *team) {
  const dgm_task task = dgm_cpu_part_task(part, part->host->slot_count, fill_blocks, part);
  dgm_team_place(team, &task);
}
