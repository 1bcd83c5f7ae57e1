/* The formulas of one stage, for every back end.
 *
 * Fields are (E, H) pairs of covariant components, the projections on the derivatives of a cell's
 * map. In these the curl and the central flux need no geometry. With K the curl plus the
 * lifted fluxes and g the metric,
 *
 *     dE/dt = g K_H / eps - (sigma / eps) E,        dH/dt = -g K_E / mu.
 *
 * CUDA compiles these as templates. A C file first defines the types `dgm_pair` and `dgm_scalar`,
 * which may be SIMD vectors that span several elements, and dgm_swap() and dgm_rsqrt() on them. */
#ifndef DGM_SCHEME_POINTWISE_H
#define DGM_SCHEME_POINTWISE_H

#include "core/scheme/law.h"

#ifdef __CUDACC__
#define DGM_INLINE static __device__ __forceinline__
#define DGM_ON_PAIRS        \
  template <class dgm_pair> \
  DGM_INLINE
#define DGM_ON_SCALARS        \
  template <class dgm_scalar> \
  DGM_INLINE
#define DGM_ON_BOTH                           \
  template <class dgm_pair, class dgm_scalar> \
  DGM_INLINE
#else
#define DGM_INLINE static inline __attribute__((always_inline))
#define DGM_ON_PAIRS DGM_INLINE
#define DGM_ON_SCALARS DGM_INLINE
#define DGM_ON_BOTH DGM_INLINE
#endif

/* One coefficient of the curl, which the reference's elevation then brings to full order.
 * u[v][c] is component c of the coefficient with one more power of vertex v; u[c + 1][c] is unused.
 */
DGM_ON_PAIRS void dgm_curl(const dgm_pair u[4][3], dgm_pair curl[3]) {
  curl[0] = (u[2][2] - u[0][2]) - (u[3][1] - u[0][1]);
  curl[1] = (u[3][0] - u[0][0]) - (u[1][2] - u[0][2]);
  curl[2] = (u[1][1] - u[0][1]) - (u[2][0] - u[0][0]);
}

/* A trace is the projection on the face's two edges from its first vertex: the components named
 * here, each less component 0 on the slanted face 0. */
DGM_INLINE int dgm_trace_component(int face, int edge) {
  return edge == 0 ? face <= 1 : 2 - (face == 3);
}

/* A flux along those two edges adds to the same components, and this to component 0 on face 0. */
DGM_ON_PAIRS dgm_pair dgm_slanted_flux(const dgm_pair flux[2]) { return -(flux[0] + flux[1]); }

/* The functions above and the next are for tetrahedra; the rest serve every shape. */

/* The face's own metric (11, 12, 22), scaled to determinant 1, from g (00, 01, 02, 11, 12, 22).
 *  */
DGM_ON_SCALARS void dgm_face_metric(int face, const dgm_scalar g[6], dgm_scalar metric[3]) {
  const dgm_scalar g00 = g[0], g01 = g[1], g02 = g[2], g11 = g[3], g12 = g[4], g22 = g[5];
  const dgm_scalar a = face == 0 ? (g11 - g01) + (g00 - g01) : face == 1 ? g11 : g00;
  const dgm_scalar b = face == 0   ? (g12 - g01) + (g00 - g02)
                       : face == 1 ? g12
                       : face == 2 ? g02
                                   : g01;
  const dgm_scalar d = face == 0 ? (g22 - g02) + (g00 - g02) : face == 3 ? g11 : g22;
  const dgm_scalar scale = dgm_rsqrt(a * d - b * b);
  metric[0] = a * scale;
  metric[1] = b * scale;
  metric[2] = d * scale;
}

/* The flux from the jump in the trace, far side less own side: n x jump, and the upwind penalty.
 * `central` and `penalty` come from dgm_medium, and make this a wall or a change of material too.
 */
DGM_ON_BOTH void dgm_flux(const dgm_pair jump[2], const dgm_scalar metric[3], dgm_pair central,
                          dgm_pair penalty, dgm_pair flux[2]) {
  flux[0] = penalty * dgm_swap(metric[2] * jump[0] - metric[1] * jump[1]) - central * jump[1];
  flux[1] = penalty * dgm_swap(metric[0] * jump[1] - metric[1] * jump[0]) + central * jump[0];
}

/* The time derivative without conduction, which subtracts dgm_medium's `loss` times the field. */
DGM_ON_BOTH void dgm_rate(const dgm_pair k[3], const dgm_scalar g[6], dgm_pair response,
                          dgm_pair rate[3]) {
  rate[0] = response * dgm_swap(g[0] * k[0] + g[1] * k[1] + g[2] * k[2]);
  rate[1] = response * dgm_swap(g[1] * k[0] + g[3] * k[1] + g[4] * k[2]);
  rate[2] = response * dgm_swap(g[2] * k[0] + g[4] * k[1] + g[5] * k[2]);
}

/* Returns the change of one component of an extra variable, and updates the field's. A change is a
 * rate times `scale`. See law.h. */
DGM_ON_BOTH dgm_pair dgm_extra_change(const dgm_pair k[DGM_EXTRA_PAIRS], dgm_scalar scale, int c,
                                      dgm_pair a, dgm_pair u, dgm_pair *change) {
  const dgm_pair own =
      scale * (k[DGM_DECAY + c] * a + k[DGM_TURN] * dgm_swap(a) + k[DGM_BY_FIELD] * u) +
      k[DGM_BY_RATE] * *change;
  *change = *change + scale * (k[DGM_GAIN + c] * a + k[DGM_DIRECT] * u);
  return own;
}

/* One sample of transform.h's sum, which is [real, imaginary]. */
DGM_ON_BOTH void dgm_turn_and_add(dgm_scalar cosine, dgm_scalar sine, dgm_pair change,
                                  dgm_pair sum[2]) {
  const dgm_pair before = sum[0];
  sum[0] = cosine * before - sine * sum[1] + change;
  sum[1] = sine * before + cosine * sum[1];
}

/* In place. */
DGM_ON_PAIRS void dgm_multiply(const dgm_pair matrix[9], dgm_pair v[3]) {
  const dgm_pair x = v[0], y = v[1], z = v[2];
  v[0] = matrix[0] * x + matrix[1] * y + matrix[2] * z;
  v[1] = matrix[3] * x + matrix[4] * y + matrix[5] * z;
  v[2] = matrix[6] * x + matrix[7] * y + matrix[8] * z;
}

/* u . |g|^-1 v, for E and for H. With v the mass matrix times u, summed over the coefficients and
 * divided by 2 |response|, this is the element's energy. */
DGM_ON_BOTH dgm_pair dgm_energy_product(const dgm_pair u[3], const dgm_pair v[3],
                                        const dgm_scalar g[6]) {
  const dgm_scalar c00 = g[3] * g[5] - g[4] * g[4], c01 = g[2] * g[4] - g[1] * g[5];
  const dgm_scalar c02 = g[1] * g[4] - g[2] * g[3], c11 = g[0] * g[5] - g[2] * g[2];
  const dgm_scalar c12 = g[1] * g[2] - g[0] * g[4], c22 = g[0] * g[3] - g[1] * g[1];
  const dgm_scalar det = g[0] * c00 + g[1] * c01 + g[2] * c02;
  return dgm_rsqrt(det * det) * (u[0] * (c00 * v[0] + c01 * v[1] + c02 * v[2]) +
                                 u[1] * (c01 * v[0] + c11 * v[1] + c12 * v[2]) +
                                 u[2] * (c02 * v[0] + c12 * v[1] + c22 * v[2]));
}

#endif
