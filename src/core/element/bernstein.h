/* Counting and numbering the Bernstein polynomials of a tetrahedron and of its faces.
 *
 * B_a = N! / (a0! a1! a2! a3!) l0^a0 l1^a1 l2^a2 l3^a3, with barycentric coordinates l and powers a
 * that sum to the order N. They are numbered with a3 slowest and a1 fastest. A face with the
 * vertices p < q < r numbers its own with a_r slowest and a_q fastest. */
#ifndef DGM_ELEMENT_BERNSTEIN_H
#define DGM_ELEMENT_BERNSTEIN_H

#ifdef __CUDACC__
#define DGM_CONSTEXPR static constexpr __host__ __device__
#else
#define DGM_CONSTEXPR static inline
#endif

enum { DGM_MAX_TET_NODES = 165, DGM_MAX_TRIANGLE_NODES = 45 }; /* At order 8. */

DGM_CONSTEXPR int dgm_tet_nodes(int order) { return (order + 1) * (order + 2) * (order + 3) / 6; }

DGM_CONSTEXPR int dgm_triangle_nodes(int order) { return (order + 1) * (order + 2) / 2; }

DGM_CONSTEXPR int dgm_triangle_index(int order, int aq, int ar) {
  return dgm_triangle_nodes(order) - dgm_triangle_nodes(order - ar) + aq;
}

DGM_CONSTEXPR int dgm_tet_index(int order, int a1, int a2, int a3) {
  return dgm_tet_nodes(order) - dgm_tet_nodes(order - a3) + dgm_triangle_index(order - a3, a1, a2);
}

#endif
