#include "cpu/transform.h"

#include "core/scheme/scalar.h"

typedef struct transform_job {
  const dgm_transform *transform;
  const dgm_transform_buffers *buffers;
  const dgm_cpu_part *parts;
  int row; /* To fill, or the first that is not folded. */
} transform_job;

static double component(const dgm_pairs *state, const dgm_tap *tap, int c, int h) {
  return c == DGM_NO_COMPONENT ? 0 : dgm_pairs_get(state, tap->slot, 3 * tap->node + c, h);
}

static void read_taps(void *data, int64_t first, int64_t end) {
  const transform_job *job = data;
  double(*changes)[2] = job->buffers->changes + job->row * job->transform->tap_count;
  for (int64_t t = first; t < end; t++) {
    const dgm_tap *tap = &job->transform->taps[t];
    const dgm_pairs *state = &job->parts[tap->shape].vectors[DGM_STATE];
    for (int h = 0; h < 2; h++) {
      const double value =
          component(state, tap, tap->plus, h) - component(state, tap, tap->minus, h);
      changes[t][h] = value - job->buffers->latest[t][h];
      job->buffers->latest[t][h] = value;
    }
  }
}

void dgm_cpu_tap(dgm_team *team, const dgm_transform *transform,
                 const dgm_transform_buffers *buffers, const dgm_cpu_part *parts, int row) {
  dgm_team_run(team, &(dgm_task){.work = read_taps,
                                 .data = &(transform_job){transform, buffers, parts, row},
                                 .items = transform->tap_count,
                                 .item_values = 4});
}

static void fold_taps(void *data, int64_t first, int64_t end) {
  const transform_job *job = data;
  const dgm_transform *transform = job->transform;
  for (int64_t t = first; t < end; t++)
    for (int row = 0; row < job->row; row++) {
      const double *change = job->buffers->changes[row * transform->tap_count + t];
      const dgm_pair added = {change[0], change[1]};
      dgm_pair(*sums)[2] = (dgm_pair(*)[2])(job->buffers->sums + t * transform->frequency_count);
      for (int32_t f = 0; f < transform->frequency_count; f++)
        dgm_turn_and_add(transform->turns[f][0], transform->turns[f][1], added, sums[f]);
    }
}

void dgm_cpu_fold(dgm_team *team, const dgm_transform *transform,
                  const dgm_transform_buffers *buffers, int rows) {
  dgm_team_run(team, &(dgm_task){.work = fold_taps,
                                 .data = &(transform_job){transform, buffers, NULL, rows},
                                 .items = transform->tap_count,
                                 .item_values = (int64_t)rows * transform->frequency_count});
}
