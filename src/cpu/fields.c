#include "cpu/fields.h"

static double load(const dgm_pairs *pairs, int64_t at) {
  return pairs->single ? ((const float *)pairs->data)[at] : ((const double *)pairs->data)[at];
}

static int64_t place(const dgm_pairs *pairs, int32_t slot, int item) {
  return dgm_pairs_start(pairs, slot) + (int64_t)item * 2 * pairs->lanes;
}

double dgm_pairs_get(const dgm_pairs *pairs, int32_t slot, int item, int h) {
  return load(pairs, place(pairs, slot, item) + h);
}

void dgm_pairs_set(const dgm_pairs *pairs, int32_t slot, const double *values) {
  for (int item = 0; item < pairs->items; item++)
    for (int h = 0; h < 2; h++) dgm_pairs_store(pairs, place(pairs, slot, item) + h, *values++);
}

void dgm_fields_get(const dgm_pairs *fields, int32_t slot, double *values) {
  for (int c = 0; c < 3; c++)
    for (int item = c; item < fields->items; item += 3)
      for (int h = 0; h < 2; h++) *values++ = load(fields, place(fields, slot, item) + h);
}

void dgm_fields_set(const dgm_pairs *fields, int32_t slot, const double *values) {
  for (int c = 0; c < 3; c++)
    for (int item = c; item < fields->items; item += 3)
      for (int h = 0; h < 2; h++) dgm_pairs_store(fields, place(fields, slot, item) + h, *values++);
}

void dgm_fields_add(const dgm_pairs *fields, int32_t slot, double factor, const double *values) {
  for (int c = 0; c < 3; c++)
    for (int item = c; item < fields->items; item += 3)
      for (int h = 0; h < 2; h++) {
        const int64_t at = place(fields, slot, item) + h;
        dgm_pairs_store(fields, at, load(fields, at) + factor * *values++);
      }
}

void dgm_fields_evaluate(const dgm_pairs *fields, int32_t slot, const double *weights,
                         double sums[6]) {
  for (int k = 0; k < 6; k++) {
    double sum = 0;
    for (int node = 0; node < fields->items / 3; node++)
      sum += weights[node] * load(fields, place(fields, slot, 3 * node + k / 2) + k % 2);
    sums[k] = sum;
  }
}
