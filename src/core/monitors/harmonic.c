/* A matrix pencil, also known as dynamic mode decomposition. The columns of X are states made of a
 * few consecutive samples, and those of Y are the same one sample later. With X = U S V' cut off at
 * the noise, the poles are the eigenvalues of U' Y V / S, and what that product leaves outside the
 * span of U gives their residuals. Matrices here are column-major. */
#include "core/monitors/harmonic.h"

#include <cblas.h>
#include <float.h>
#include <lapacke.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/arena.h"

/* Singular values within this factor of the smallest are taken for noise. */
static const double NOISE_SPREAD = 4;

typedef struct pencil {
  int delays;  /* The samples in a state. */
  int states;  /* X holds all but the last, and Y all but the first. */
  int rows;    /* A longer state is folded to this length. */
  int rank;    /* Of X, above the noise. */
  double *all; /* [states][rows], then the triangle of its QR factorisation. */
  double *signs, *reflectors, *singular, *real, *imaginary, *start;
  double *scratch, *u, *vt, *map, *vectors, *images, *mixes; /* Each [states][states]. */
  double complex *vector, *image;                            /* Of the pole in hand. */
  lapack_int *pivots;
} pencil;

/* An eigenvalue, and the column of its vector. */
typedef struct eigenpair {
  int column;
  double complex factor;
  double residual;
} eigenpair;

static pencil shape_for(const dgm_signals *signals) {
  /* Twice as many rows as states leave room for a residual. Two samples a state are the fewest in
   * which a standing wave's two phases differ. */
  pencil p = {.delays = (int)dgm_max(2, 2 * signals->count / (signals->channels + 2) + 1)};
  p.states = signals->count - p.delays + 1;
  p.rows = (int)dgm_min(p.delays * signals->channels, 2 * p.states + 256);
  return p;
}

static void lay_out(dgm_arena *arena, int64_t channels, pencil *p) {
  const int64_t n = p->states;
  DGM_TAKE(arena, p->all, n * p->rows);
  DGM_TAKE(arena, p->signs, p->delays * channels);
  double **lists[] = {&p->reflectors, &p->singular, &p->real, &p->imaginary, &p->start};
  for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) DGM_TAKE(arena, *lists[i], n);
  double **squares[] = {&p->scratch, &p->u, &p->vt, &p->map, &p->vectors, &p->images, &p->mixes};
  for (size_t i = 0; i < sizeof squares / sizeof *squares; i++) DGM_TAKE(arena, *squares[i], n * n);
  DGM_TAKE(arena, p->vector, n);
  DGM_TAKE(arena, p->image, n);
  DGM_TAKE(arena, p->pivots, n);
}

static dgm_status check(dgm_context *context, lapack_int info, const char *routine) {
  if (info == 0) return DGM_OK;
  if (info == LAPACK_WORK_MEMORY_ERROR)
    return dgm_fail(context, DGM_ERR_MEMORY, "no memory is left for harmonic inversion; free some");
  return dgm_fail(
      context, DGM_ERR_NUMERICS,
      "harmonic inversion failed in LAPACK's %s with code %d; its signals must be finite", routine,
      (int)info);
}

/* Adding channels with random signs keeps norms and angles, nearly, and every pole exactly. */
static void fold_states(const dgm_signals *signals, pencil *p) {
  const int64_t length = p->delays * signals->channels;
  for (int64_t i = 0; i < length; i++) p->signs[i] = copysign(1, dgm_noise((uint64_t)i));
  for (int64_t t = 0; t < p->states; t++) {
    const double *state = signals->samples + t * signals->channels;
    double *column = p->all + t * p->rows;
    for (int64_t first = 0; first < length; first += p->rows) {
      const int64_t count = dgm_min(p->rows, length - first);
      for (int64_t i = 0; i < count; i++) column[i] += p->signs[first + i] * state[first + i];
    }
  }
}

/* Leaves V' / S in `vt`, and in `start` the first state in the basis U. */
static dgm_status find_basis(dgm_context *context, pencil *p) {
  const int n = p->states;
  DGM_TRY(check(context,
                LAPACKE_dgeqrf(LAPACK_COL_MAJOR, p->rows, n, p->all, p->rows, p->reflectors),
                "dgeqrf"));
  LAPACKE_dlaset(LAPACK_COL_MAJOR, 'L', n - 1, n - 1, 0, 0, p->all + 1, p->rows);
  LAPACKE_dlacpy(LAPACK_COL_MAJOR, 'A', n, n - 1, p->all, p->rows, p->scratch, n);
  DGM_TRY(check(context,
                LAPACKE_dgesdd(LAPACK_COL_MAJOR, 'A', n, n - 1, p->scratch, n, p->singular, p->u, n,
                               p->vt, n),
                "dgesdd"));
  const double noise = fmax(NOISE_SPREAD * p->singular[n - 2], 16 * DBL_EPSILON * p->singular[0]);
  /* With no gap above the smallest values the record is too short, not all noise. */
  const bool has_gap = p->singular[0] > NOISE_SPREAD * noise;
  for (; p->rank < n - 1 && p->singular[p->rank] > (has_gap ? noise : 0); p->rank++) {
    p->start[p->rank] = p->singular[p->rank] * p->vt[p->rank];
    cblas_dscal(n - 1, 1 / p->singular[p->rank], p->vt + p->rank, n);
  }
  return DGM_OK;
}

/* All matrices have the leading dimension of the pencil's squares. */
static void multiply(const pencil *p, int rows, int columns, int inner, CBLAS_TRANSPOSE a_form,
                     const double *a, const double *b, double *product) {
  const int n = p->states;
  cblas_dgemm(CblasColMajor, a_form, CblasNoTrans, rows, columns, inner, 1, a, n, b, n, 0, product,
              n);
}

/* Finds the eigenvectors, their images one sample later, the states that they are mixed from, and
 * in `start` how much of each the first state holds. */
static dgm_status find_eigenvectors(dgm_context *context, pencil *p) {
  const int n = p->states, r = p->rank;
  cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, n, r, n - 1, 1, p->all + p->rows, p->rows,
              p->vt, n, 0, p->scratch, n);
  multiply(p, n, r, n, CblasTrans, p->u, p->scratch, p->map);
  LAPACKE_dlacpy(LAPACK_COL_MAJOR, 'A', r, r, p->map, n, p->scratch, n);
  DGM_TRY(check(context,
                LAPACKE_dgeev(LAPACK_COL_MAJOR, 'N', 'V', r, p->scratch, n, p->real, p->imaginary,
                              NULL, 1, p->vectors, n),
                "dgeev"));
  multiply(p, n, r, r, CblasNoTrans, p->map, p->vectors, p->images);
  multiply(p, n - 1, r, r, CblasTrans, p->vt, p->vectors, p->mixes);
  /* Least squares, since signals that stop dead have too few eigenvectors. */
  LAPACKE_dlacpy(LAPACK_COL_MAJOR, 'A', r, r, p->vectors, n, p->scratch, n);
  lapack_int rank;
  return check(context,
               LAPACKE_dgelsy(LAPACK_COL_MAJOR, r, r, 1, p->scratch, n, p->start, n, p->pivots,
                              DBL_EPSILON, &rank),
               "dgelsy");
}

/* Adds an eigenvector's share of the first state, as one of the pencil's matrices holds it. LAPACK
 * stores a complex vector in two real columns. */
static void add_share(const pencil *p, const double *matrix, int column, int length,
                      double complex *sum) {
  const double *real = matrix + (int64_t)column * p->states;
  const bool is_complex = p->imaginary[column] != 0;
  const double complex share = p->start[column] - (is_complex ? I * p->start[column + 1] : 0);
  for (int i = 0; i < length; i++)
    sum[i] += share * (real[i] + (is_complex ? I * real[p->states + i] : 0));
}

/* The one pole that best stands for some eigenpairs together: a Rayleigh quotient. */
static dgm_pole combine(const pencil *p, const eigenpair *pairs, int count) {
  memset(p->vector, 0, sizeof *p->vector * p->states);
  memset(p->image, 0, sizeof *p->image * p->states);
  for (int k = 0; k < count; k++) {
    add_share(p, p->vectors, pairs[k].column, p->rank, p->vector);
    add_share(p, p->images, pairs[k].column, p->states, p->image);
  }
  const double norm = cblas_dznrm2(p->rank, p->vector, 1);
  if (norm == 0) return (dgm_pole){.factor = pairs[0].factor, .residual = 1};
  dgm_pole pole = {.factor = pairs[0].factor};
  if (count > 1) {
    cblas_zdotc_sub(p->rank, p->vector, 1, p->image, 1, &pole.factor);
    pole.factor /= norm * norm;
  }
  for (int i = 0; i < p->rank; i++) p->image[i] -= pole.factor * p->vector[i];
  pole.residual = cblas_dznrm2(p->states, p->image, 1) / norm;
  double state_gain = 0;
  for (int delay = 0; delay < p->delays; delay++) state_gain += pow(cabs(pole.factor), 2 * delay);
  pole.strength = norm / sqrt(state_gain);
  return pole;
}

static int by_angle(const void *a, const void *b) {
  const double first = carg(((const eigenpair *)a)->factor);
  const double second = carg(((const eigenpair *)b)->factor);
  return (first > second) - (first < second);
}

static int list_eigenpairs(const pencil *p, eigenpair *pairs) {
  int count = 0;
  for (int column = 0; column < p->rank; column++) {
    if (p->imaginary[column] < 0) continue;
    pairs[count] = (eigenpair){column, p->real[column] + I * fabs(p->imaginary[column]), 0};
    pairs[count].residual = combine(p, &pairs[count], 1).residual;
    count++;
  }
  qsort(pairs, (size_t)count, sizeof *pairs, by_angle);
  return count;
}

/* Noise leaves each of two poles far less certain than their sum, if they drift apart by less than
 * a third of a turn in the whole record. */
static bool are_indistinct(const pencil *p, const eigenpair *a, const eigenpair *b) {
  const double distance = cabs(a->factor - b->factor);
  return cimag(a->factor) > 0 && cimag(b->factor) > 0 && distance * p->states < 2 &&
         distance < a->residual + b->residual;
}

static void collect_poles(const pencil *p, eigenpair *pairs, dgm_harmonics *fit) {
  const int count = list_eigenpairs(p, pairs);
  for (int first = 0, end; first < count; first = end) {
    for (end = first + 1; end < count && are_indistinct(p, &pairs[end - 1], &pairs[end]);) end++;
    memset(p->vector, 0, sizeof *p->vector * p->states);
    for (int k = first; k < end; k++)
      add_share(p, p->mixes, pairs[k].column, fit->terms, p->vector);
    cblas_zcopy(fit->terms, p->vector, 1, fit->weights + fit->count, fit->rank);
    fit->poles[fit->count++] = combine(p, pairs + first, end - first);
  }
}

static dgm_status solve(dgm_context *context, pencil *p, dgm_harmonics *fit) {
  DGM_TRY(find_basis(context, p));
  if (p->rank == 0) return DGM_OK;
  fit->rank = p->rank;
  DGM_TRY(find_eigenvectors(context, p));
  DGM_TRY(DGM_NEW(context, fit->poles, p->rank));
  DGM_TRY(DGM_NEW(context, fit->weights, (int64_t)p->rank * fit->terms));
  eigenpair *pairs;
  DGM_TRY(DGM_NEW(context, pairs, p->rank));
  collect_poles(p, pairs, fit);
  free(pairs);
  return DGM_OK;
}

dgm_status dgm_harmonics_fit(dgm_context *context, const dgm_signals *signals, dgm_harmonics *fit) {
  pencil p = shape_for(signals);
  *fit = (dgm_harmonics){.terms = p.states - 1};
  dgm_arena arena = {0};
  lay_out(&arena, signals->channels, &p);
  DGM_TRY(DGM_NEW(context, arena.base, arena.used));
  arena.used = 0;
  lay_out(&arena, signals->channels, &p);
  fold_states(signals, &p);
  const dgm_status status = solve(context, &p, fit);
  free(arena.base);
  return status;
}

void dgm_harmonics_free(dgm_harmonics *fit) {
  free(fit->poles);
  free(fit->weights);
  *fit = (dgm_harmonics){0};
}

/* A complex number is two columns of a real product. */
void dgm_harmonics_amplitudes(const dgm_harmonics *fit, int first, int count,
                              const dgm_signals *signals, double complex *amplitudes) {
  const int channels = (int)signals->channels;
  cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, channels, 2 * count, fit->terms, 1,
              signals->samples, channels, (const double *)(fit->weights + first), 2 * fit->rank, 0,
              (double *)amplitudes, 2 * count);
}
