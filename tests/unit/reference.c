#include "core/element/reference.h"

#include "core/base/numbers.h"
#include "support/check.h"

static void for_every_reference(void (*check)(const dgm_reference *)) {
  dgm_context *context;
  assert_int_equal(dgm_context_create(&context), DGM_OK);
  for (dgm_shape shape = 0; shape < (dgm_shape)DGM_CELL_SHAPES; shape++)
    for (int order = 1; order <= DGM_MAX_ORDER; order++) {
      dgm_reference *reference;
      assert_ok(context, dgm_reference_create(context, shape, order, &reference));
      check(reference);
      dgm_reference_destroy(reference);
    }
  dgm_context_destroy(context);
}

/* The integral of a monomial over a simplex is the product of its powers' factorials over that of
 * their sum plus the dimension. */
static void check_rule(const dgm_reference *r) {
  const dgm_factor *f = &r->factors[0];
  const int degree = 2 * r->order;
  if (f->dimension > 1) assert_int_equal(f->rule.count, dgm_simplex_points(f->dimension, r->order));
  for (int a = 0; a <= degree; a++)
    for (int b = 0; b <= (f->dimension > 1 ? degree - a : 0); b++) {
      const int c = f->dimension > 2 ? degree - a - b : 0;
      double sum = 0;
      for (int q = 0; q < f->rule.count; q++) {
        const double *x = f->rule.points[q];
        assert_true(f->rule.weights[q] > 0);
        sum += f->rule.weights[q] * pow(x[0], a) * pow(x[1], b) * pow(x[2], c);
      }
      const double exact =
          tgamma(a + 1) * tgamma(b + 1) * tgamma(c + 1) / tgamma(a + b + c + f->dimension + 1);
      assert_near(sum / exact, 1, 1e-13); /* Round-off. */
    }
}

static void quadrature_is_exact_for_products_of_the_basis(void **state) {
  (void)state;
  for_every_reference(check_rule);
}

/* M D + (M D)^T is the boundary term of the divergence theorem. Along axis x that is the side
 * opposite vertex 0 less the side opposite vertex x + 1; on a line, side 1 less side 0. */
static void check_integration_by_parts(const dgm_reference *r) {
  const dgm_factor *f = &r->factors[0];
  const int n = f->nodes, x = f->dimension - 1;
  const int sides[2] = {x == 0, x == 0 ? 0 : x + 1};
  const double *mass = f->matrices[DGM_MASS], *d = f->derivatives + (ptrdiff_t)x * n * n;
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++) {
      double rest = 0;
      for (int k = 0; k < n; k++)
        rest += mass[i * n + k] * d[k * n + j] + mass[j * n + k] * d[k * n + i];
      for (int s = 0; s < 2; s++)
        for (int m = 0; m < f->side_nodes; m++)
          for (int k = 0; k < n && f->on_side[sides[s]][m] == j; k++)
            rest += (2 * s - 1) * mass[i * n + k] * f->lift[(sides[s] * n + k) * f->side_nodes + m];
      assert_near(rest, 0, 1e-13); /* Round-off in sums of terms below 10. */
    }
}

static void derivative_and_lift_integrate_by_parts(void **state) {
  (void)state;
  for_every_reference(check_integration_by_parts);
}

static double polynomial(const dgm_reference *r, const double x[3]) {
  return pow(0.3 + 0.2 * x[0] + 0.5 * x[1] - 0.4 * x[2], r->order);
}

/* Through the nodes, the points and back, and then from each view's own nodes alone. */
static void check_polynomial(const dgm_reference *r) {
  double values[DGM_MAX_POINTS], basis[DGM_MAX_NODES], point[3], axes[2][3];
  for (int i = 0; i < r->nodes; i++) values[i] = polynomial(r, r->positions[i]);
  dgm_reference_apply(r, DGM_FROM_NODES, 1, values);
  dgm_reference_apply(r, DGM_TO_POINTS, 1, values);
  for (int q = 0; q < r->rule.count; q++)
    assert_near(values[q], polynomial(r, r->rule.points[q]), 1e-13);
  dgm_reference_apply(r, DGM_FROM_POINTS, 1, values);
  for (int face = 0; face < r->faces; face++)
    for (int turn = 0; turn < 2 * r->face_corners[face]; turn++) {
      const dgm_view *view = dgm_own_view(r, face) + turn;
      dgm_view_place(r, view, (const double[2]){0.2, 0.7}, point, axes);
      dgm_reference_evaluate(r, point, basis);
      double sum = 0;
      for (int k = 0; k < r->face_nodes[face]; k++)
        sum += basis[view->nodes[k]] * values[view->nodes[k]];
      assert_near(sum, polynomial(r, point), 1e-12); /* The mass matrix's condition costs digits. */
    }
}

static void polynomials_are_kept_and_views_hold_their_traces(void **state) {
  (void)state;
  for_every_reference(check_polynomial);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(quadrature_is_exact_for_products_of_the_basis),
      cmocka_unit_test(derivative_and_lift_integrate_by_parts),
      cmocka_unit_test(polynomials_are_kept_and_views_hold_their_traces),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
