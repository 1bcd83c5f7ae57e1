/* Prefetching what later blocks will read. The requests are spread through a block's arithmetic:
 * in a burst, they would stall the core or be dropped. */
#ifndef DGM_CPU_LOOKAHEAD_H
#define DGM_CPU_LOOKAHEAD_H

#include "core/base/numbers.h"
#include "cpu/kernels/kernels.h"
#include "cpu/kernels/simd.h"

SIMD_INLINE int count_faces(dgm_shape shape) {
  return shape == DGM_TET ? 4 : shape == DGM_PRISM ? 5 : 6;
}

typedef struct lookahead {
  const char *in, *out; /* A later block of each vector. */
  int distant_count;
  struct {
    const char *block;
    const int64_t *places;
  } distant[DGM_MAX_FACES * LANES]; /* The next block's distant neighbours. */
} lookahead;

SIMD_INLINE int64_t block_after(const dgm_sweep *sweep, int64_t block, int64_t distance) {
  return sweep->backwards ? dgm_max(block - distance, 0)
                          : dgm_min(block + distance, sweep->slot_count / LANES - 1);
}

SIMD_INLINE void prefetch_bytes(const void *start, int bytes) {
  for (int offset = 0; offset < bytes; offset += LINE_BYTES) prefetch((const char *)start + offset);
}

SIMD_INLINE void prefetch_tables(dgm_shape shape, const dgm_cpu_part *part, int64_t block) {
  const int faces = count_faces(shape);
  prefetch_bytes((const dgm_pair *)part->metrics.data + 3 * block, 3 * DGM_VECTOR_BYTES);
  prefetch_bytes(part->links + block * LANES * faces, faces * LANES * (int)sizeof *part->links);
  prefetch_bytes(part->medium_of + LANES * block, LANES * sizeof *part->medium_of);
  if (shape != DGM_TET)
    prefetch_bytes((const dgm_pair *)part->face_metrics.data + 2 * block * faces,
                   2 * faces * DGM_VECTOR_BYTES);
}

SIMD_INLINE void look_ahead(dgm_shape shape, const dgm_sweep *sweep, int64_t block,
                            lookahead *ahead) {
  const dgm_cpu_part *part = sweep->part;
  const int64_t bytes = part->pattern->block_bytes, next = block_after(sweep, block, 1);
  const int64_t soon = block_after(sweep, block, 2 + DGM_REACH_BYTES / 32 / bytes);
  const char *in = sweep->in;
  prefetch_tables(shape, part, soon);
  ahead->in = in + bytes * block_after(sweep, block, dgm_max(DGM_REACH_BYTES / bytes, 1));
  /* A streamed output must stay out of the cache, so ask for what is there already. */
  ahead->out = sweep->streams ? in + bytes * next : (const char *)sweep->out + bytes * soon;
  int count = 0;
  uint64_t bits = 0;
  UNROLLED_FOR (int lane = 0; lane < LANES; lane++)
    bits |= (uint64_t)(part->distant + next * LANES)[lane] << 8 * lane;
  for (; bits && sweep->prefetches; bits &= bits - 1) {
    const unsigned bit = __builtin_ctzll(bits);
    const uint32_t link = part->links[count_faces(shape) * (next * LANES + bit / 8) + bit % 8];
    ahead->distant[count].block = in + (uint32_t)dgm_link_slot(shape, link) / LANES * bytes;
    ahead->distant[count++].places = part->pattern->views[dgm_link_view(shape, link)].places;
  }
  ahead->distant_count = count;
}

/* Each face node asks for its piece of the output. */
SIMD_INLINE void prefetch_output(dgm_shape shape, const char *piece, int bytes) {
  const int most_bytes = shape == DGM_TET ? NODE_BYTES : 3 * NODE_BYTES / 2; /* At order 8. */
  UNROLLED_FOR (int offset = 0; offset < most_bytes; offset += LINE_BYTES)
    if (offset == 0 || offset < bytes) prefetch(piece + offset);
}

/* Over their nodes, the faces cover the distant neighbours. A prism's triangles have too few. */
SIMD_INLINE void prefetch_distant(dgm_shape shape, const lookahead *ahead, int face, int node) {
  const int largest_faces = shape == DGM_PRISM ? 3 : count_faces(shape);
  if (shape == DGM_PRISM && face >= largest_faces) return;
  for (int i = face; i < ahead->distant_count; i += largest_faces)
    prefetch_bytes(ahead->distant[i].block + ahead->distant[i].places[node], NODE_BYTES);
}

/* Each of several passes over a block's nodes covers its share of the input, a little at each. */
SIMD_INLINE const char *share_of_input(const dgm_pattern *pattern, const lookahead *ahead, int pass,
                                       int passes) {
  return ahead->in + pass * pattern->block_bytes / passes;
}

SIMD_INLINE void prefetch_at_node(const char *share, int passes, int node) {
  const int offset = (node * NODE_BYTES / passes + LINE_BYTES - 1) / LINE_BYTES * LINE_BYTES;
  if (offset < (node + 1) * NODE_BYTES / passes) prefetch(share + offset);
}

#endif
