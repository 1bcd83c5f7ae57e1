/* Prefetching what later blocks will read. The requests are spread through a block's arithmetic:
 * in a burst, they would stall the core or be dropped. */
#ifndef DGM_CPU_TET_LOOKAHEAD_H
#define DGM_CPU_TET_LOOKAHEAD_H

#include "core/base/numbers.h"
#include "cpu/kernels/kernels.h"
#include "cpu/kernels/simd.h"

enum { NODE_BYTES = 3 * DGM_VECTOR_BYTES };

SIMD_INLINE int64_t block_bytes(int order) { return (int64_t)dgm_tet_nodes(order) * NODE_BYTES; }

typedef struct lookahead {
  const char *in, *out; /* A later block of each vector. */
  int distant_count;
  struct {
    const char *block;
    const int64_t *places;
  } distant[4 * LANES]; /* The next block's distant neighbours. */
} lookahead;

SIMD_INLINE int64_t block_after(const dgm_sweep *sweep, int64_t block, int64_t distance) {
  return sweep->backwards ? dgm_max(block - distance, 0)
                          : dgm_min(block + distance, sweep->slot_count / LANES - 1);
}

SIMD_INLINE void prefetch_bytes(const void *start, int bytes) {
  for (int offset = 0; offset < bytes; offset += LINE_BYTES) prefetch((const char *)start + offset);
}

SIMD_INLINE void prefetch_tables(const dgm_cpu_part *tables, int64_t block) {
  prefetch_bytes((const dgm_pair *)tables->metrics.data + 3 * block, 3 * DGM_VECTOR_BYTES);
  prefetch_bytes(tables->links + 4 * LANES * block, 4 * LANES * sizeof *tables->links);
  prefetch_bytes(tables->medium_of + LANES * block, LANES * sizeof *tables->medium_of);
}

SIMD_INLINE void look_ahead(int order, const dgm_sweep *sweep, int64_t block, lookahead *ahead) {
  const dgm_cpu_part *tables = sweep->part;
  const int64_t bytes = block_bytes(order), next = block_after(sweep, block, 1);
  const int64_t soon = block_after(sweep, block, 2 + DGM_REACH_BYTES / 32 / bytes);
  const char *in = sweep->in;
  prefetch_tables(tables, soon);
  ahead->in = in + bytes * block_after(sweep, block, DGM_REACH_BYTES / bytes);
  /* A streamed output must stay out of the cache, so ask for what is there already. */
  ahead->out = sweep->streams ? in + bytes * next : (const char *)sweep->out + bytes * soon;
  int count = 0;
  uint64_t bits = 0;
  UNROLLED_FOR (int lane = 0; lane < LANES; lane++)
    bits |= (uint64_t)(tables->distant + next * LANES)[lane] << 8 * lane;
  for (; bits && sweep->prefetches; bits &= bits - 1) {
    const unsigned bit = __builtin_ctzll(bits);
    const uint32_t link = tables->links[4 * (next * LANES + bit / 8) + bit % 8];
    ahead->distant[count].block = in + link / 4 / LANES * bytes;
    ahead->distant[count++].places = tables->tet->layers[link % 4];
  }
  ahead->distant_count = count;
}

/* Over the nodes of the four faces, this covers the output and the distant neighbours. */
SIMD_INLINE void prefetch_at_face_node(int order, const lookahead *ahead, int face, int node) {
  const int bytes = (order + 3) * NODE_BYTES / 12; /* A block's, over its number of face nodes. */
  const char *part = ahead->out + (face * dgm_triangle_nodes(order) + node) * bytes;
  UNROLLED_FOR (int offset = 0; offset < NODE_BYTES; offset += LINE_BYTES)
    if (offset < bytes) prefetch(part + offset);
  for (int i = face; i < ahead->distant_count; i += 4)
    prefetch_bytes(ahead->distant[i].block + ahead->distant[i].places[node], NODE_BYTES);
}

/* Each of a block's eight lifts covers an eighth of the input, a little at each node. */
SIMD_INLINE const char *eighth_of_input(int order, const lookahead *ahead, int eighth) {
  return ahead->in + eighth * block_bytes(order) / 8;
}

SIMD_INLINE void prefetch_at_lifted_node(const char *eighth, int node) {
  const int offset = (node * NODE_BYTES / 8 + LINE_BYTES - 1) / LINE_BYTES * LINE_BYTES;
  if (offset < (node + 1) * NODE_BYTES / 8) prefetch(eighth + offset);
}

#endif
