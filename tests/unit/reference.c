#include "core/element/reference.h"

#include "support/check.h"

static void for_every_order(void (*check)(const dgm_reference *)) {
  dgm_context *context;
  assert_int_equal(dgm_context_create(&context), DGM_OK);
  for (int order = 1; order <= DGM_MAX_ORDER; order++) {
    dgm_reference *reference;
    assert_ok(context, dgm_reference_create(context, order, &reference));
    check(reference);
    dgm_reference_destroy(reference);
  }
  dgm_context_destroy(context);
}

static void check_lift(const dgm_reference *r) {
  for (int f = 0; f < 4; f++)
    for (int column = 0; column < r->face_nodes; column++) {
      double wanted[DGM_MAX_NODES] = {0};
      for (int k = 0; k < r->face_nodes; k++)
        wanted[r->on_face[f][k]] = r->face_mass[k * r->face_nodes + column];
      for (int i = 0; i < r->nodes; i++) {
        double sum = 0;
        for (int j = 0; j < r->nodes; j++)
          sum += r->mass[i * r->nodes + j] * r->lift[(f * r->nodes + j) * r->face_nodes + column];
        assert_near(sum, wanted[i], 1e-15); /* Round-off in sums of terms below 1. */
      }
    }
}

static void the_mass_times_the_lift_is_the_face_mass(void **state) {
  (void)state;
  for_every_order(check_lift);
}

/* p = (l1 + 2 l2)^N, so dp/dl1 = N (l1 + 2 l2)^(N - 1). */
static void check_derivative(const dgm_reference *r) {
  const double at[4] = {0.1, 0.2, 0.3, 0.4};
  double coefficients[DGM_MAX_NODES] = {0}, basis[DGM_MAX_NODES], slope = 0;
  for (int i = 0; i < r->nodes; i++)
    for (int j = 0; j < r->nodes; j++)
      coefficients[i] +=
          r->from_nodal[i * r->nodes + j] * pow(r->points[j][1] + 2 * r->points[j][2], r->order);
  dgm_reference_evaluate(r, at, basis);
  for (int i = 0; i < r->nodes; i++)
    for (int k = 0; k < r->curl_nodes; k++)
      slope += basis[i] * r->elevation[i * r->curl_nodes + k] *
               (coefficients[r->raised[k][1]] - coefficients[r->raised[k][0]]);
  assert_near(slope, r->order * pow(0.8, r->order - 1), 1e-11); /* Values reach 2^8. */
}

static void interpolated_polynomials_have_exact_derivatives(void **state) {
  (void)state;
  for_every_order(check_derivative);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_mass_times_the_lift_is_the_face_mass),
      cmocka_unit_test(interpolated_polynomials_have_exact_derivatives),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
