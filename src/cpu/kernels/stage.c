/* One stage, a block of cells at a time. Every lane does the same arithmetic. */
#include "cpu/kernels/dense.h"
#include "cpu/kernels/laws.h"
#include "cpu/kernels/operators.h"

SIMD_INLINE int count_layers(const cell_block *b) {
  return b->shape == DGM_TET ? 1 : b->pattern->layers;
}

/* Sets k to the simplex's share of the curl. */
SIMD_INLINE void differentiate_simplex(const cell_block *b, dgm_pair *k) {
  const dgm_pattern *pattern = b->pattern;
  for (int layer = 0; layer < count_layers(b); layer++) {
    const int start = 3 * layer * pattern->simplex_nodes;
    dgm_pair curl[DGM_MAX_TET_NODES][3];
    for (int i = 0; i < pattern->lower_nodes; i++) {
      dgm_pair u[4][3];
      UNROLLED_FOR (int v = 0; v < 4; v++)
        UNROLLED_FOR (int c = 0; c < 3; c++)
          u[v][c] = node_at(b->u + start, pattern->raised[i][v])[c];
      dgm_curl((const dgm_pair(*)[3])u, curl[i]);
    }
    for (int c = 0; c < 3; c++)
      operators_by_order[pattern->order]->simplex[b->shape].elevate(curl[0] + c, k + start + c);
  }
}

SIMD_INLINE void add_simplex_sides(const cell_block *b, dgm_pair *k) {
  const dgm_pattern *pattern = b->pattern;
  const int sides = b->shape == DGM_TET ? 4 : 3;
  for (int side = 0; side < sides; side++) {
    face_flux flux;
    if (side == 0)
      find_flux(b, 0, SLANTED, &flux);
    else
      find_flux(b, side, UPRIGHT, &flux);
    for (int row = 0; row < (side == 0 ? 3 : 2); row++) {
      dgm_pair *component = k + (row < 2 ? own_view(b, side)->components[row] : 0);
      const char *share = share_of_input(pattern, b->ahead, 2 * side + row % 2, 2 * sides);
      for (int64_t layer = 0; layer < count_layers(b); layer++) {
        const int64_t start = layer * pattern->simplex_nodes;
        operators_by_order[pattern->order]->simplex[b->shape].lift(
            flux.rows[row] + layer * (pattern->order + 1), pattern->behind[side],
            component + 3 * start, share + start * NODE_BYTES / 6);
      }
    }
  }
}

/* Adds the derivatives along each line, and the fluxes through the faces at its ends. */
SIMD_INLINE void add_lines(const cell_block *b, const dgm_line_matrices *line, dgm_pair *k) {
  const dgm_pattern *pattern = b->pattern;
  face_flux ends[2];
  line_pass pass = {.line = line, .ends = ends, .inner = pattern->simplex_nodes};
  for (int axis = 3 - pattern->lines; axis < 3; axis++, pass.inner *= pattern->order + 1) {
    const int face = b->shape == DGM_PRISM ? 3 : 2 * axis;
    for (int end = 0; end < 2; end++)
      find_flux(b, face + end, b->shape == DGM_PRISM ? PRISM_END : UPRIGHT, &ends[end]);
    pass.axis = axis;
    pass.count = pattern->face_nodes[face];
    pass.to_prefetch = share_of_input(pattern, b->ahead, axis, 3);
    operators_by_order[pattern->order]->add_lines(&pass, b->u, k);
  }
}

/* In place. Each point asks for its metric in the next block, `ahead` pairs on. */
SIMD_INLINE void find_rates(int points, const dgm_pair *metrics, int64_t ahead, dgm_pair response,
                            dgm_pair *k) {
  for (int i = 0; i < 3 * points; i += 3) {
    dgm_scalar g[6];
    dgm_pair rate[3];
    prefetch_bytes(metrics + i + ahead, NODE_BYTES);
    unpack(metrics + i, 3, g);
    dgm_rate(k + i, g, response, rate);
    UNROLLED_FOR (int c = 0; c < 3; c++) k[i + c] = rate[c];
  }
}

/* Turns k into the rate, through the quadrature points. Those of a simplex lie behind k. */
static void find_curved_rates(const dgm_sweep *sweep, int64_t block, dgm_pair response,
                              dgm_pair *k) {
  const dgm_cpu_part *part = sweep->part;
  const dgm_pattern *pattern = part->pattern;
  const int64_t items = part->point_metrics.items,
                first = dgm_part_first_curved(part->host) / LANES;
  const int64_t ahead = items * (dgm_max(block_after(sweep, block, 1), first) - block);
  const dgm_pair *metrics = (const dgm_pair *)part->point_metrics.data + items * (block - first);
  const int nodes = pattern->simplex_nodes, points = pattern->simplex_points;
  dgm_pair *at_points = k + (ptrdiff_t)3 * pattern->nodes;
  multiply_along_lines(pattern, part->line.to_points, k);
  if (nodes == 1)
    find_rates(pattern->nodes, metrics, ahead, response, k);
  else
    for (int64_t layer = 0; layer < pattern->layers; layer++) {
      multiply_folded(&part->simplex.to_points, k + 3 * layer * nodes, at_points);
      find_rates(points, metrics + 3 * layer * points, ahead, response, at_points);
      multiply_folded(&part->simplex.from_points, at_points, k + 3 * layer * nodes);
    }
  multiply_along_lines(pattern, part->line.from_points, k);
}

SIMD_INLINE void update(const cell_block *b, const dgm_sweep *sweep, dgm_group_index group,
                        int64_t block, dgm_pair *k) {
  const dgm_pair response = (real)sweep->scale * gather(b->media, MEDIUM_OFFSET(response));
  if (group == DGM_CURVED) find_curved_rates(sweep, block, response, k);
  const dgm_pair loss = (real)sweep->scale * gather(b->media, MEDIUM_OFFSET(loss));
  const real keep = (real)sweep->keep;
  const dgm_pair *state = node_at(sweep->state, block * b->pattern->block_bytes);
  dgm_pair *out = node_at(sweep->out, block * b->pattern->block_bytes);
  const bool streams = sweep->streams;
  dgm_scalar g[6];
  unpack(b->metric, 3, g);
  for (int i = 0, end = 3 * b->pattern->nodes; i < end; i += 3) {
    dgm_pair rate[3] = {k[i], k[i + 1], k[i + 2]};
    if (group == DGM_AFFINE) dgm_rate(k + i, g, response, rate);
    UNROLLED_FOR (int c = 0; c < 3; c++) rate[c] += keep * state[i + c] - loss * b->u[i + c];
    if (streams)
      UNROLLED_FOR (int c = 0; c < 3; c++) stream(out + i + c, rate[c]);
    else
      UNROLLED_FOR (int c = 0; c < 3; c++) out[i + c] = rate[c];
  }
}

static void update_rich(const cell_block *b, const dgm_sweep *sweep, int64_t block, dgm_pair *k) {
  const dgm_pair response = (real)sweep->scale * gather(b->media, MEDIUM_OFFSET(response));
  if (dgm_group_is_curved(sweep->group)) {
    find_curved_rates(sweep, block, response, k);
  } else {
    dgm_scalar g[6];
    unpack(b->metric, 3, g);
    for (int i = 0; i < 3 * b->pattern->nodes; i += 3) {
      const dgm_pair curl[3] = {k[i], k[i + 1], k[i + 2]};
      dgm_rate(curl, g, response, k + i);
    }
  }
  apply_laws(b, sweep, block, k);
}

SIMD_INLINE void step_block(dgm_shape shape, const dgm_sweep *sweep, int64_t block, dgm_pair *k) {
  const dgm_cpu_part *part = sweep->part;
  const int64_t slot = block * LANES;
  lookahead ahead;
  look_ahead(shape, sweep, block, &ahead);
  cell_block b = {
      .shape = shape,
      .ahead = &ahead,
      .pattern = part->pattern,
      .vector = sweep->in,
      .u = node_at(sweep->in, block * part->pattern->block_bytes),
      .links = part->links + slot * count_faces(shape),
      .metric = (const dgm_pair *)part->metrics.data + 3 * block,
      .face_metrics = (const dgm_pair *)part->face_metrics.data + block * part->face_metrics.items};
  UNROLLED_FOR (int lane = 0; lane < LANES; lane++)
    b.media[lane] = sweep->media + (int64_t)part->medium_of[slot + lane] * MEDIUM_BYTES;
  if (shape == DGM_HEX) {
    memset(k, 0, b.pattern->block_bytes);
  } else {
    differentiate_simplex(&b, k);
    add_simplex_sides(&b, k);
  }
  if (shape != DGM_TET) add_lines(&b, &part->line, k);
  if (sweep->group == DGM_AFFINE)
    update(&b, sweep, DGM_AFFINE, block, k);
  else if (sweep->group == DGM_CURVED)
    update(&b, sweep, DGM_CURVED, block, k);
  else
    update_rich(&b, sweep, block, k);
}

SIMD_INLINE void step_blocks(dgm_shape shape, const dgm_sweep *sweep, int32_t first, int32_t end) {
  dgm_pair k[3 * DGM_WORK_NODES];
  for (int32_t done = 0; done < end - first; done += LANES)
    step_block(shape, sweep, (sweep->backwards ? end - LANES - done : first + done) / LANES, k);
  if (sweep->streams) end_stream();
}

static void step_tets(const dgm_sweep *sweep, int32_t first, int32_t end) {
  step_blocks(DGM_TET, sweep, first, end);
}
static void step_prisms(const dgm_sweep *sweep, int32_t first, int32_t end) {
  step_blocks(DGM_PRISM, sweep, first, end);
}
static void step_hexes(const dgm_sweep *sweep, int32_t first, int32_t end) {
  step_blocks(DGM_HEX, sweep, first, end);
}

dgm_stage_kernel *const JOIN(BY_PRECISION(dgm_stages_double, dgm_stages_float),
                             DGM_SET)[DGM_CELL_SHAPES] = {
    [DGM_TET] = step_tets, [DGM_PRISM] = step_prisms, [DGM_HEX] = step_hexes};
