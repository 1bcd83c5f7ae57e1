/* With z = h L, an RK4 step multiplies y by 1 + z + z^2/2 + z^3/6 + z^4/24, which is the product of
 * two real quadratics Q = 1 + a z + b z^2. Each takes two stages and one spare vector:
 *
 *     w = y + (b / a) z y + s,        y = y + a z w + s'.
 *
 * So a step needs two vectors, not three, and every other stage reads only one of them. */
#include "core/stepping/rk4.h"

static const double A[2] = {0.085253313005404854, 0.91474668699459515};
static const double B[2] = {0.15755219957394281, 0.26446261479904986};

dgm_stage dgm_rk4_stage(double h, int k, int first_row) {
  return (dgm_stage){.in = k % 2 ? DGM_SCRATCH : DGM_STATE,
                     .keep = 1,
                     .scale = h * (k % 2 ? A[k / 2] : B[k / 2] / A[k / 2]),
                     .amplitude_row = first_row == DGM_NO_SOURCES ? first_row : first_row + k};
}

/* The four sources reach the result as Q1 (a0 z s0 + s1) + a1 z s2 + s3. Match each power of z to
 * RK4's h/6 ((1 + z + z^2/2 + z^3/4) f0 + (4 + 2 z + z^2/2) f1 + f2), from the highest down. */
void dgm_rk4_amplitudes(double h, const double f[3], double amplitudes[DGM_STAGES]) {
  double *s = amplitudes;
  s[0] = h * f[0] / (24 * A[0] * B[1]);
  s[1] = (h * (f[0] + f[1]) / 12 - A[0] * A[1] * s[0]) / B[1];
  s[2] = (h * (f[0] + 2 * f[1]) / 6 - A[0] * s[0]) / A[1] - s[1];
  s[3] = h * (f[0] + 4 * f[1] + f[2]) / 6 - s[1];
}

void dgm_rk4_weights(double h, int k, double weights[3]) {
  for (int i = 0; i < 3; i++) {
    double amplitudes[DGM_STAGES];
    dgm_rk4_amplitudes(h, (const double[3]){i == 0, i == 1, i == 2}, amplitudes);
    weights[i] = amplitudes[k];
  }
}
