#include "support/foreign.h"

#include <lapacke.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/numbers.h"

enum { SOURCES = 3, CHUNK = 37, GATHERED_COLUMNS = 5 };

typedef enum term_kind { OWN, GATHERED, DIAGONAL } term_kind;

typedef struct chunk {
  foreign *f;
  double *mass;
  const int *sizes;
  int first, count;
  int start[2]; /* The first element's first unknown in each field. */
  int terms;
} chunk;

static void *new_array(size_t count, size_t size) {
  void *array = calloc(count + 1, size);
  assert_non_null(array);
  return array;
}

double foreign_signal(int source, double time) { return sin(2 * DGM_PI * (1 + source) * time); }

static int field_start(const foreign *f, int field) { return field * f->field_size[0]; }

static int unknown_of(const chunk *c, int field, int k, int row) {
  return c->start[field] + k * c->sizes[field] + row;
}

static double entry_of(const chunk *c, term_kind kind, int element, int row, int column) {
  const foreign_recipe *r = &c->f->recipe;
  const uint64_t seed = dgm_mix(dgm_mix(c->terms) + (r->kinds ? element % r->kinds : element)) +
                        1000 * (uint64_t)row + column;
  if (kind == DIAGONAL) return dgm_noise(seed) + (row == column ? 8 : 0);
  return fabs(dgm_noise(~seed)) < r->zeros ? 0 : dgm_noise(seed);
}

/* Within the field, or -1 for none. Untangled lists stay clear of the element and of repeats. */
static int listed_unknown(const chunk *c, const dgm_block *b, int k, int row, int column) {
  const foreign *f = c->f;
  const int field = b->column_field, size = f->field_size[field];
  const int own = unknown_of(c, field, k, 0) - field_start(f, field);
  if (f->recipe.lists == DGM_LIST_PER_BLOCK) row = 0;
  if (!f->recipe.tangled) return (own + c->sizes[field] + 2 * column + row) % size;
  const uint64_t draw =
      dgm_mix(dgm_mix(c->first + k) + 100 * (uint64_t)row + column + 7 * c->terms);
  return draw % 5 == 0 ? -1 : (int)((own + draw / 5 % 12) % size);
}

/* Each element lists its neighbours in another order. */
static void fill_element(const chunk *c, term_kind kind, const dgm_block *b, int k, double scale,
                         double *values, int32_t *lists) {
  const foreign *f = c->f;
  double *dense = kind == DIAGONAL ? c->mass : f->matrix;
  for (int i = 0; i < b->rows; i++)
    for (int j = 0; j < b->columns; j++) {
      const int at = b->order == DGM_ROW_MAJOR ? i * b->columns + j : j * b->rows + i;
      const int turned = kind == GATHERED ? (j + c->first + k) % b->columns : j;
      values[at] = entry_of(c, kind, c->first + k, i, turned);
      int64_t column = unknown_of(c, b->column_field, k, b->column_offset + j);
      if (kind == GATHERED) {
        const int listed = listed_unknown(c, b, k, i, turned);
        lists[f->recipe.lists == DGM_LIST_PER_ROW ? at : j] = listed + f->recipe.base;
        if (listed < 0) continue;
        column = field_start(f, b->column_field) + listed;
      }
      dense[column * f->unknowns + unknown_of(c, b->row_field, k, b->row_offset + i)] +=
          scale * values[at];
    }
}

static void give_term(chunk *c, term_kind kind, dgm_block b) {
  const foreign *f = c->f;
  const foreign_recipe *r = &f->recipe;
  if (b.rows < 1 || b.columns < 1) return;
  b.order = r->order;
  b.count = c->count;
  const int64_t entries = (int64_t)b.rows * b.columns;
  const int64_t length = r->lists == DGM_LIST_PER_ROW ? entries : b.columns;
  double *values = new_array(c->count * entries, sizeof *values), scales[CHUNK];
  int32_t *lists = new_array(c->count * length, sizeof *lists);
  const double factor = 1 + 0.25 * c->terms++;
  for (int k = 0; k < c->count; k++) {
    scales[k] = 2 + dgm_noise(2 * (c->first + k) + b.row_field + (kind == DIAGONAL ? 999 : 0));
    fill_element(c, kind, &b, k, factor * scales[k], values + k * entries, lists + k * length);
  }
  b.row_field += r->base;
  b.column_field += r->base;
  assert_ok(f->context,
            kind == OWN ? dgm_operator_add_block(f->op, &b, factor, scales, values)
            : kind == GATHERED
                ? dgm_operator_add_gathered(f->op, &b, factor, scales, values, r->lists, lists)
            : r->mass == MASS ? dgm_operator_set_mass(f->op, &b, factor, scales, values)
                              : dgm_operator_set_inverse_mass(f->op, &b, factor, scales, values));
  free(values);
  free(lists);
}

/* Each field's last row is left without a mass. */
static void give_chunk(chunk *c) {
  foreign *f = c->f;
  assert_ok(f->context, dgm_operator_begin_chunk(f->op, c->first + f->recipe.base, c->count));
  for (int to = 0; to < 2; to++) {
    const int rows = c->sizes[to], massive = f->recipe.mass == NO_MASS ? 0 : rows - 1;
    for (int from = 0; from < 2; from++) {
      give_term(c, OWN, (dgm_block){to, from, .rows = rows, .columns = c->sizes[from]});
      give_term(c, OWN,
                (dgm_block){to, from, 1, 2, .rows = rows - 1, .columns = c->sizes[from] - 3});
      give_term(c, GATHERED,
                (dgm_block){to, from, from, .rows = rows - from, .columns = GATHERED_COLUMNS});
    }
    give_term(c, DIAGONAL, (dgm_block){to, to, .rows = massive, .columns = massive});
    for (int k = 0; k < c->count; k++)
      for (int i = (int)dgm_max(massive, 0); i < rows; i++)
        c->mass[(f->unknowns + 1L) * unknown_of(c, to, k, i)] = 1;
  }
  assert_ok(f->context, dgm_operator_end_chunk(f->op));
}

/* The chunks of each set come last to first. */
static void give_chunks(foreign *f, double *mass) {
  int first = 0, start[2] = {0, f->field_size[0]};
  for (int s = 0; s < FOREIGN_SETS; s++) {
    const int count = f->recipe.sets[s].count, *sizes = f->recipe.sets[s].sizes;
    for (int end = count; end > 0; end -= CHUNK) {
      const int skip = (int)dgm_max(0, end - CHUNK);
      give_chunk(&(chunk){f,
                          mass,
                          sizes,
                          first + skip,
                          end - skip,
                          {start[0] + skip * sizes[0], start[1] + skip * sizes[1]},
                          0});
    }
    first += count;
    for (int field = 0; field < 2; field++) start[field] += count * sizes[field];
  }
}

/* On elements of the first set. The sources overlap, and each lists an element twice. */
static void add_sources(foreign *f) {
  for (int s = 0; s < SOURCES; s++) {
    const int field = s % 2, rows = f->recipe.sets[0].sizes[field], base = f->recipe.base;
    const int32_t elements[3] = {base + 1, base + 2 + s, base + 1};
    double *vectors = new_array(3 * (size_t)rows, sizeof *vectors);
    double *column = f->matrix + (int64_t)f->unknowns * (f->unknowns + s) + field_start(f, field);
    for (int i = 0; i < 3 * rows; i++) {
      vectors[i] = 100 * dgm_noise(i + 50 * s);
      column[(elements[i / rows] - base) * rows + i % rows] += vectors[i];
    }
    const dgm_waveform waveform = {
        f->recipe.is_driven && s != 1 ? DGM_WAVEFORM_HOST : DGM_WAVEFORM_SINE, .amplitude = 1,
        .frequency = 1 + s};
    assert_ok(f->context,
              dgm_operator_add_source(f->op, &waveform, field + base, 3, elements, rows, vectors));
    free(vectors);
  }
}

static void apply_mass(foreign *f, double *mass) {
  const int n = f->unknowns;
  if (f->recipe.mass == MASS) {
    int *pivots = new_array(n, sizeof *pivots);
    assert_int_equal(LAPACKE_dgesv(LAPACK_COL_MAJOR, n, n + SOURCES, mass, n, pivots, f->matrix, n),
                     0);
    free(pivots);
    return;
  }
  double *given = new_array(n, sizeof *given);
  for (double *column = f->matrix; column < f->matrix + (int64_t)n * (n + SOURCES); column += n) {
    memcpy(given, column, n * sizeof *given);
    memset(column, 0, n * sizeof *given);
    for (int64_t k = 0; k < n; k++)
      for (int i = 0; given[k] != 0 && i < n; i++) column[i] += mass[k * n + i] * given[k];
  }
  free(given);
}

foreign foreign_create(foreign_recipe recipe, dgm_options options) {
  foreign f = {.recipe = recipe};
  assert_int_equal(dgm_context_create(&f.context), DGM_OK);
  assert_ok(f.context, dgm_operator_create(f.context, 2, recipe.base, &options, &f.op));
  for (int s = 0; s < FOREIGN_SETS && recipe.sets[s].count > 0; s++) {
    assert_ok(f.context,
              dgm_operator_add_elements(f.op, recipe.sets[s].count, 2, recipe.sets[s].sizes));
    f.elements += recipe.sets[s].count;
    for (int field = 0; field < 2; field++)
      f.field_size[field] += recipe.sets[s].count * recipe.sets[s].sizes[field];
  }
  f.unknowns = f.field_size[0] + f.field_size[1];
  f.matrix = new_array((size_t)f.unknowns * (f.unknowns + SOURCES), sizeof *f.matrix);
  double *mass = new_array((size_t)f.unknowns * f.unknowns, sizeof *mass);
  add_sources(&f);
  for (int i = 0; i < FOREIGN_RECORDED; i++) {
    const int field = i % 2;
    const int32_t unknown = (int32_t)(dgm_mix(i) % f.field_size[field]);
    f.recorded[i] = field_start(&f, field) + unknown;
    assert_ok(f.context,
              dgm_operator_record(f.op, field + recipe.base, 1, &(int32_t){unknown + recipe.base}));
  }
  give_chunks(&f, mass);
  apply_mass(&f, mass);
  free(mass);
  return f;
}

void foreign_destroy(foreign *f) {
  dgm_solver_destroy(f->solver);
  dgm_operator_destroy(f->op);
  dgm_context_destroy(f->context);
  free(f->matrix);
}

/* Field 0 is set whole, and field 1 in two parts. */
double *foreign_start(foreign *f, dgm_options options) {
  dgm_solver_destroy(f->solver);
  assert_ok(f->context, dgm_solver_create_from_operator(f->op, &options, &f->solver));
  assert_ok(f->context, dgm_solver_get_plan(f->solver, &f->plan));
  assert_ok(f->context, dgm_solver_allocate(f->solver));
  double *u = new_array(f->unknowns, sizeof *u), *second = u + f->field_size[0];
  for (int i = 0; i < f->unknowns; i++) u[i] = dgm_noise(i);
  const int base = f->recipe.base, part = f->field_size[1] / 3;
  assert_ok(f->context,
            dgm_solver_set_unknowns(f->solver, base, DGM_WHOLE_FIELD, f->field_size[0], u));
  assert_ok(f->context, dgm_solver_set_unknowns(f->solver, base + 1, base, part, second));
  assert_ok(f->context, dgm_solver_set_unknowns(f->solver, base + 1, base + part,
                                                f->field_size[1] - part, second + part));
  return u;
}

static double *get_both(const foreign *f, __typeof__(dgm_solver_get_rates) *get) {
  double *values = new_array(f->unknowns, sizeof *values);
  for (int field = 0; field < 2; field++)
    assert_ok(f->context, get(f->solver, field + f->recipe.base, DGM_WHOLE_FIELD,
                              f->field_size[field], values + field_start(f, field)));
  return values;
}

double *foreign_unknowns(const foreign *f) { return get_both(f, dgm_solver_get_unknowns); }
double *foreign_rates(const foreign *f) { return get_both(f, dgm_solver_get_rates); }

void foreign_exact_rates(const foreign *f, double time, const double *u, double *rates) {
  const int n = f->unknowns;
  memset(rates, 0, n * sizeof *rates);
  for (int64_t j = 0; j < n + SOURCES; j++) {
    const double x = j < n ? u[j] : foreign_signal((int)j - n, time);
    for (int i = 0; i < n; i++) rates[i] += f->matrix[j * n + i] * x;
  }
}

void foreign_exact_step(const foreign *f, double time, double h, double *u) {
  const double reach[4] = {0, 0.5, 0.5, 1}, weight[4] = {1, 2, 2, 1};
  const int n = f->unknowns;
  double *rates = new_array(3 * (size_t)n, sizeof *rates), *trial = rates + n, *sum = trial + n;
  for (int k = 0; k < 4; k++) {
    for (int i = 0; i < n; i++) trial[i] = u[i] + reach[k] * h * rates[i];
    foreign_exact_rates(f, time + reach[k] * h, trial, rates);
    for (int i = 0; i < n; i++) sum[i] += weight[k] * rates[i];
  }
  for (int i = 0; i < n; i++) u[i] += h / 6 * sum[i];
  free(rates);
}

double foreign_distance(const foreign *f, const double *a, const double *b) {
  double difference = 0, size = 0;
  for (int i = 0; i < f->unknowns; i++) {
    difference += pow(a[i] - b[i], 2);
    size += b[i] * b[i];
  }
  return sqrt(difference / size);
}
