/* One row of operators_by_order, included once for each ORDER. */

#define DIMENSION 2
#include "cpu/kernels/simplex_order.h"
#define DIMENSION 3
#include "cpu/kernels/simplex_order.h"

/* Along an axis, the derivative of each of the two other components adds to the curl of the other.
 */
static void JOIN(add_lines, ORDER)(const line_pass *pass, const dgm_pair *restrict u,
                                   dgm_pair *restrict k) {
  const real *restrict derivative = pass->line->derivative, *restrict lift = pass->line->lift;
  const int p = (pass->axis + 1) % 3, q = (pass->axis + 2) % 3;
  const face_flux *ends = pass->ends;
  const int row_p = p > q, row_q = q > p;
  const int64_t stride = 3 * (int64_t)pass->inner;
  const char *to_prefetch = pass->to_prefetch;
  for (int line = 0; line < pass->count; u += ORDER * stride, k += ORDER * stride)
    for (const int end = line + pass->inner; line < end; line++, u += 3, k += 3) {
      dgm_pair u_p[ORDER + 1], u_q[ORDER + 1];
      UNROLLED_FOR (int j = 0; j <= ORDER; j++) {
        u_p[j] = u[j * stride + p];
        u_q[j] = u[j * stride + q];
      }
      const dgm_pair start_p = ends[0].rows[row_p][line], end_p = ends[1].rows[row_p][line];
      const dgm_pair start_q = ends[0].rows[row_q][line], end_q = ends[1].rows[row_q][line];
      UNROLLED_FOR (int i = 0; i <= ORDER; i++) {
        dgm_pair k_p = k[i * stride + p] + lift[i] * start_p + lift[ORDER + 1 + i] * end_p;
        dgm_pair k_q = k[i * stride + q] + lift[i] * start_q + lift[ORDER + 1 + i] * end_q;
        UNROLLED_FOR (int j = 0; j <= ORDER; j++) {
          k_p -= derivative[i * (ORDER + 1) + j] * u_q[j];
          k_q += derivative[i * (ORDER + 1) + j] * u_p[j];
        }
        k[i * stride + p] = k_p;
        k[i * stride + q] = k_q;
        prefetch_at_node(to_prefetch, 3, i);
      }
      to_prefetch += (ORDER + 1) * NODE_BYTES / 3;
    }
}

static const operators JOIN(operators, ORDER) = {
    {[DGM_TET] = {JOIN(elevate_3, ORDER), JOIN(lift_3, ORDER)},
     [DGM_PRISM] = {JOIN(elevate_2, ORDER), JOIN(lift_2, ORDER)}},
    JOIN(add_lines, ORDER)};

#undef ORDER
