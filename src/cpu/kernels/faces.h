/* The fluxes through the faces of a block. Only here does anything move between lanes. */
#ifndef DGM_CPU_FACES_H
#define DGM_CPU_FACES_H

#include <stddef.h>

#include "cpu/kernels/lookahead.h"

#define MEDIUM_OFFSET(member) ((int)(offsetof(dgm_medium, member) / sizeof(double) * sizeof(real)))

enum { MEDIUM_BYTES = sizeof(dgm_medium) / sizeof(double) * sizeof(real) };

/* Along the face's two axes, and along component 0 if the face is slanted. */
typedef struct face_flux {
  dgm_pair rows[3][DGM_MAX_FACE_NODES];
} face_flux;

typedef struct cell_block {
  dgm_shape shape; /* A constant, once all is inlined. */
  const dgm_pattern *pattern;
  const char *vector; /* The whole input. */
  const dgm_pair *u;  /* This block of it. */
  const uint32_t *links;
  const dgm_pair *metric, *face_metrics;
  const char *media[LANES];
  const lookahead *ahead;
} cell_block;

SIMD_INLINE const dgm_view_pattern *own_view(const cell_block *b, int face) {
  return &b->pattern->views[(ptrdiff_t)DGM_VIEWS_PER_FACE * face];
}

/* The far sides of one face of each cell. They differ in their views, so a trace is a weighted sum
 * of the components. */
typedef struct far_sides {
  const char *cell[LANES];
  const int64_t *places[LANES];
  dgm_scalar weights[2][3];
} far_sides;

SIMD_INLINE void find_far_sides(const cell_block *b, int face, far_sides *far) {
  const char *weights_of[LANES];
  UNROLLED_FOR (int lane = 0; lane < LANES; lane++) {
    const uint32_t link = b->links[lane * count_faces(b->shape) + face];
    const uint32_t slot = dgm_link_slot(b->shape, link);
    const dgm_view_pattern *view = &b->pattern->views[dgm_link_view(b->shape, link)];
    far->cell[lane] =
        b->vector + slot / LANES * b->pattern->block_bytes + (size_t)(slot % LANES) * PAIR_BYTES;
    far->places[lane] = view->places;
    weights_of[lane] = (const char *)view->BY_PRECISION(double_traces, float_traces);
  }
  UNROLLED_FOR (int c = 0; c < 3; c++) {
    const dgm_pair both = gather(weights_of, c * PAIR_BYTES);
    far->weights[0][c] = first_halves(both);
    far->weights[1][c] = second_halves(both);
  }
}

/* The kinds of face that have code of their own. A slanted one is side 0 of a simplex. */
typedef enum face_kind { SLANTED, UPRIGHT, PRISM_END } face_kind;

/* Whether any far side of such a face has this component in its trace along an axis. */
SIMD_INLINE bool may_weigh(dgm_shape shape, face_kind kind, int axis, int c) {
  if (shape == DGM_HEX) return true;
  if (axis == 0 || kind == PRISM_END) return c < 2;
  return shape == DGM_TET || c == 2;
}

SIMD_INLINE void find_jump(dgm_shape shape, face_kind kind, const dgm_pair *own,
                           const int64_t components[2], const far_sides *far, int node,
                           dgm_pair jump[2]) {
  const char *from[LANES];
  UNROLLED_FOR (int lane = 0; lane < LANES; lane++)
    from[lane] = far->cell[lane] + far->places[lane][node];
  dgm_pair other[3];
  UNROLLED_FOR (int c = 0; c < 3; c++) other[c] = gather(from, c * DGM_VECTOR_BYTES);
  UNROLLED_FOR (int axis = 0; axis < 2; axis++) {
    const dgm_pair along = own[components[axis]];
    jump[axis] = -(kind == SLANTED && (axis == 0 || shape == DGM_TET) ? along - own[0] : along);
    UNROLLED_FOR (int c = 0; c < 3; c++)
      if (may_weigh(shape, kind, axis, c)) jump[axis] += far->weights[axis][c] * other[c];
  }
}

/* The fourth entry is padding. */
SIMD_INLINE void find_face_metric(const cell_block *b, int face, dgm_scalar metric[4]) {
  if (b->shape == DGM_TET) {
    dgm_scalar g[6];
    unpack(b->metric, 3, g);
    dgm_face_metric(face, g, metric);
  } else {
    unpack(b->face_metrics + (ptrdiff_t)2 * face, 2, metric);
  }
}

SIMD_INLINE void find_flux(const cell_block *b, int face, face_kind kind,
                           face_flux *restrict flux) {
  const int face_offset = face * (MEDIUM_OFFSET(faces[1]) - MEDIUM_OFFSET(faces[0]));
  const dgm_pair central = gather(b->media, MEDIUM_OFFSET(faces[0].central) + face_offset);
  const dgm_pair penalty = gather(b->media, MEDIUM_OFFSET(faces[0].penalty) + face_offset);
  dgm_scalar metric[4];
  far_sides far;
  find_face_metric(b, face, metric);
  find_far_sides(b, face, &far);
  const dgm_view_pattern *view = own_view(b, face);
  const int64_t components[2] = {view->components[0], view->components[1]};
  const int piece_bytes = b->pattern->bytes_per_face_node;
  const char *piece = b->ahead->out + (int64_t)b->pattern->face_starts[face] * piece_bytes;
  for (int node = 0, nodes = b->pattern->face_nodes[face]; node < nodes;
       node++, piece += piece_bytes) {
    dgm_pair jump[2], along[2];
    prefetch_output(b->shape, piece, piece_bytes);
    prefetch_distant(b->shape, b->ahead, face, node);
    find_jump(b->shape, kind, node_at(b->u, view->places[node]), components, &far, node, jump);
    dgm_flux(jump, metric, central, penalty, along);
    flux->rows[0][node] = along[0];
    flux->rows[1][node] = along[1];
    if (kind == SLANTED)
      flux->rows[2][node] = b->shape == DGM_TET ? dgm_slanted_flux(along) : -along[0];
  }
}

#endif
