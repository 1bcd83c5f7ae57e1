/* One stage on straight tetrahedra, a block of elements at a time. Every lane does the same sparse
 * arithmetic, so only the neighbours' traces move between lanes. */
#include <stddef.h>

#include "cpu/kernels/kernels.h"
#include "cpu/kernels/tet_operators.h"

#define MEDIUM_OFFSET(member) ((int)(offsetof(dgm_medium, member) / sizeof(double) * sizeof(real)))

enum { MEDIUM_BYTES = sizeof(dgm_medium) / sizeof(double) * sizeof(real) };

typedef struct element_block {
  int order;
  const dgm_tet_pattern *pattern;
  const char *vector; /* The whole input. */
  const dgm_pair *u;  /* This block of it. */
  const uint32_t (*links)[4];
  const char *media[LANES];
  dgm_scalar g[6];
  const lookahead *ahead;
} element_block;

/* Sets k to the curl. */
SIMD_INLINE void differentiate(const element_block *b, dgm_pair *k) {
  dgm_pair curl[DGM_MAX_TET_NODES][3];
  for (int i = 0; i < dgm_tet_nodes(b->order - 1); i++) {
    dgm_pair u[4][3];
    UNROLLED_FOR (int v = 0; v < 4; v++)
      UNROLLED_FOR (int c = 0; c < 3; c++) u[v][c] = node_at(b->u, b->pattern->raised[i][v])[c];
    dgm_curl((const dgm_pair(*)[3])u, curl[i]);
  }
  for (int c = 0; c < 3; c++) operators_by_order[b->order].elevate(curl[0] + c, k + c);
}

/* The far sides of one face of each element. They differ in which of their faces they show, so a
 * trace is a weighted sum of all three components. */
typedef struct far_sides {
  const char *element[LANES];
  const int64_t *places[LANES];
  dgm_scalar weights[2][3];
} far_sides;

SIMD_INLINE void find_far_sides(const element_block *b, int face, far_sides *far) {
  const char *weights_of[LANES];
  UNROLLED_FOR (int lane = 0; lane < LANES; lane++) {
    const uint32_t link = b->links[lane][face], slot = link / 4;
    far->element[lane] =
        b->vector + slot / LANES * block_bytes(b->order) + (size_t)(slot % LANES) * PAIR_BYTES;
    far->places[lane] = b->pattern->layers[link % 4];
    weights_of[lane] =
        (const char *)b->pattern->BY_PRECISION(double_traces, float_traces)[link % 4];
  }
  UNROLLED_FOR (int c = 0; c < 3; c++) {
    const dgm_pair both = gather(weights_of, c * PAIR_BYTES);
    far->weights[0][c] = first_halves(both);
    far->weights[1][c] = second_halves(both);
  }
}

SIMD_INLINE void find_jump(const element_block *b, int face, const far_sides *far, int node,
                           dgm_pair jump[2]) {
  const dgm_pair *own = node_at(b->u, b->pattern->layers[face][node]);
  const char *from[LANES];
  UNROLLED_FOR (int lane = 0; lane < LANES; lane++)
    from[lane] = far->element[lane] + far->places[lane][node];
  dgm_pair other[3];
  UNROLLED_FOR (int c = 0; c < 3; c++) other[c] = gather(from, c * DGM_VECTOR_BYTES);
  UNROLLED_FOR (int e = 0; e < 2; e++) {
    const dgm_pair along = own[dgm_trace_component(face, e)];
    jump[e] = far->weights[e][0] * other[0] - (face == 0 ? along - own[0] : along);
    /* The first edge never takes component 2. */
    UNROLLED_FOR (int c = 1; c < 2 + e; c++) jump[e] += far->weights[e][c] * other[c];
  }
}

/* The flux along the face's two edges, and a third row for the slanted face. */
SIMD_INLINE void find_flux(const element_block *b, int face,
                           dgm_pair flux[3][DGM_MAX_TRIANGLE_NODES]) {
  const int face_offset = face * (MEDIUM_OFFSET(faces[1]) - MEDIUM_OFFSET(faces[0]));
  const dgm_pair central = gather(b->media, MEDIUM_OFFSET(faces[0].central) + face_offset);
  const dgm_pair penalty = gather(b->media, MEDIUM_OFFSET(faces[0].penalty) + face_offset);
  dgm_scalar metric[3];
  far_sides far;
  dgm_face_metric(face, b->g, metric);
  find_far_sides(b, face, &far);
  for (int node = 0; node < dgm_triangle_nodes(b->order); node++) {
    dgm_pair jump[2], along[2];
    prefetch_at_face_node(b->order, b->ahead, face, node);
    find_jump(b, face, &far, node, jump);
    dgm_flux(jump, metric, central, penalty, along);
    flux[0][node] = along[0];
    flux[1][node] = along[1];
    if (face == 0) flux[2][node] = dgm_slanted_flux(along);
  }
}

SIMD_INLINE void add_faces(const element_block *b, dgm_pair *k) {
  for (int face = 0; face < 4; face++) {
    dgm_pair flux[3][DGM_MAX_TRIANGLE_NODES];
    if (face == 0) /* Its own copy keeps the branches out of the loop over nodes. */
      find_flux(b, 0, flux);
    else
      find_flux(b, face, flux);
    const int rows = face == 0 ? 3 : 2;
    for (int row = 0; row < rows; row++)
      operators_by_order[b->order].lift(flux[row], b->pattern->layers[face],
                                        k + (row < 2 ? dgm_trace_component(face, row) : 0),
                                        eighth_of_input(b->order, b->ahead, 2 * face + row % 2));
  }
}

SIMD_INLINE void update(const element_block *b, const dgm_sweep *sweep, const dgm_pair *k,
                        int64_t offset) {
  const dgm_pair response = (real)sweep->scale * gather(b->media, MEDIUM_OFFSET(response));
  const dgm_pair loss = (real)sweep->scale * gather(b->media, MEDIUM_OFFSET(loss));
  const real keep = (real)sweep->keep;
  const dgm_pair *state = (const dgm_pair *)((const char *)sweep->state + offset);
  dgm_pair *out = (dgm_pair *)((char *)sweep->out + offset);
  const bool streams = sweep->streams;
  for (int i = 0; i < 3 * dgm_tet_nodes(b->order); i += 3) {
    dgm_pair rate[3];
    dgm_rate(k + i, b->g, response, rate);
    UNROLLED_FOR (int c = 0; c < 3; c++) rate[c] += keep * state[i + c] - loss * b->u[i + c];
    if (streams)
      UNROLLED_FOR (int c = 0; c < 3; c++) stream(out + i + c, rate[c]);
    else
      UNROLLED_FOR (int c = 0; c < 3; c++) out[i + c] = rate[c];
  }
}

SIMD_INLINE void step_block(int order, const dgm_sweep *sweep, int64_t block) {
  const dgm_cpu_part *tables = sweep->part;
  const int64_t offset = block * block_bytes(order), slot = block * LANES;
  const dgm_pair *metrics = (const dgm_pair *)tables->metrics.data + 3 * block;
  lookahead ahead;
  look_ahead(order, sweep, block, &ahead);
  element_block b = {.ahead = &ahead,
                     .order = order,
                     .pattern = tables->tet,
                     .vector = sweep->in,
                     .u = (const dgm_pair *)((const char *)sweep->in + offset),
                     .links = (const uint32_t(*)[4])tables->links + slot};
  UNROLLED_FOR (int lane = 0; lane < LANES; lane++)
    b.media[lane] = sweep->media + (int64_t)tables->medium_of[slot + lane] * MEDIUM_BYTES;
  UNROLLED_FOR (int i = 0; i < 6; i += 2) {
    b.g[i] = first_halves(metrics[i / 2]);
    b.g[i + 1] = second_halves(metrics[i / 2]);
  }
  dgm_pair k[3 * DGM_MAX_TET_NODES];
  differentiate(&b, k);
  add_faces(&b, k);
  update(&b, sweep, k, offset);
}

#define TET_STAGE JOIN(BY_PRECISION(dgm_tet_stage_double, dgm_tet_stage_float), DGM_SET)
dgm_stage_kernel TET_STAGE;

void TET_STAGE(const dgm_sweep *sweep, int32_t first, int32_t end) {
  const int order = sweep->part->tet->order;
  for (int32_t done = 0; done < end - first; done += LANES)
    step_block(order, sweep, (sweep->backwards ? end - LANES - done : first + done) / LANES);
  if (sweep->streams) end_stream();
}
