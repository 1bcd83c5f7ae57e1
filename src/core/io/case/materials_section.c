/* One entry of `materials`. */
#include <stdlib.h>

#include "core/io/case/index_table.h"
#include "core/io/case/sections.h"

/* A number, or a tensor if one was given. */
typedef struct property {
  double number, tensor[9];
  const double *given;
} property;

typedef struct draft {
  dgm_material_model model;
  property eps_r, mu_r, sigma;
  dgm_debye debye[DGM_MAX_POLES];
  dgm_drude drude[DGM_MAX_POLES];
  dgm_lorentz lorentz[DGM_MAX_POLES];
  dgm_measured_index *table;
} draft;

static dgm_status read_property(dgm_reader *reader, const dgm_entry *entry, dgm_quantity quantity,
                                property *p) {
  if (!dgm_is_list(entry->value)) return dgm_read_quantity(reader, entry, quantity, &p->number);
  if (dgm_list_length(entry->value) != 3)
    return dgm_fail(reader->context, DGM_ERR_INPUT,
                    "the list has %d entries; give a number, three for the diagonal as in [2, 2, "
                    "3], or three rows as in [[2, 1, 0], [1, 2, 0], [0, 0, 3]]",
                    dgm_list_length(entry->value));
  p->given = p->tensor;
  const bool has_rows = dgm_is_list(dgm_list_item(reader, entry, 0).value);
  for (int64_t i = 0; i < 3; i++) {
    const dgm_entry item = dgm_list_item(reader, entry, i);
    DGM_TRY(has_rows ? dgm_read_quantities(reader, &item, quantity, 3, p->tensor + 3 * i)
                     : dgm_read_quantity(reader, &item, quantity, p->tensor + 4 * i));
  }
  return DGM_OK;
}

static dgm_status read_relative(dgm_reader *reader, const dgm_entry *entry, void *target) {
  return read_property(reader, entry, DGM_PURE_NUMBER, target);
}

static dgm_status read_conductivity(dgm_reader *reader, const dgm_entry *entry, void *target) {
  return read_property(reader, entry, DGM_CONDUCTIVITY, target);
}

static dgm_status read_pure(dgm_reader *reader, const dgm_entry *entry, void *target) {
  return dgm_read_quantity(reader, entry, DGM_PURE_NUMBER, target);
}

/* A single pole needs no brackets. */
static dgm_status read_poles(dgm_reader *reader, const dgm_entry *entry, const dgm_key *keys,
                             size_t size, void *poles, int *count) {
  *count = dgm_is_list(entry->value) ? dgm_list_length(entry->value) : 1;
  if (*count > DGM_MAX_POLES)
    return dgm_fail(reader->context, DGM_ERR_INPUT, "the list has %d poles; give at most %d",
                    *count, DGM_MAX_POLES);
  for (int i = 0; i < *count; i++) {
    const dgm_entry item = dgm_is_list(entry->value) ? dgm_list_item(reader, entry, i) : *entry;
    DGM_TRY(dgm_read_keys(reader, &item, keys, (char *)poles + i * size));
  }
  return DGM_OK;
}

static dgm_status read_debye(dgm_reader *reader, const dgm_entry *entry, void *target) {
  static const dgm_key keys[] = {{"delta", read_pure, offsetof(dgm_debye, delta), DGM_REQUIRED},
                                 {"tau", dgm_read_seconds, offsetof(dgm_debye, tau), DGM_REQUIRED},
                                 {0}};
  draft *d = target;
  return read_poles(reader, entry, keys, sizeof *d->debye, d->debye, &d->model.debye_count);
}

static dgm_status read_drude(dgm_reader *reader, const dgm_entry *entry, void *target) {
  static const dgm_key keys[] = {
      {"plasma", dgm_read_hertz, offsetof(dgm_drude, plasma), DGM_REQUIRED},
      {"damping", dgm_read_hertz, offsetof(dgm_drude, damping), DGM_REQUIRED},
      {0}};
  draft *d = target;
  return read_poles(reader, entry, keys, sizeof *d->drude, d->drude, &d->model.drude_count);
}

static dgm_status read_lorentz(dgm_reader *reader, const dgm_entry *entry, void *target) {
  static const dgm_key keys[] = {
      {"delta", read_pure, offsetof(dgm_lorentz, delta), DGM_REQUIRED},
      {"resonance", dgm_read_hertz, offsetof(dgm_lorentz, resonance), DGM_REQUIRED},
      {"damping", dgm_read_hertz, offsetof(dgm_lorentz, damping), DGM_REQUIRED},
      {0}};
  draft *d = target;
  return read_poles(reader, entry, keys, sizeof *d->lorentz, d->lorentz, &d->model.lorentz_count);
}

static dgm_status read_measured(dgm_reader *reader, const dgm_entry *entry, void *target) {
  draft *d = target;
  dgm_table t;
  dgm_status status = dgm_read_table(reader, entry, dgm_index_table_parse, dgm_index_columns, &t);
  if (status == DGM_OK) status = DGM_NEW(reader->context, d->table, t.rows);
  for (int64_t i = 0; status == DGM_OK && i < t.rows; i++)
    d->table[i] = (dgm_measured_index){t.columns[0][i], t.columns[1][i], t.columns[2][i]};
  d->model.table_count = (int)t.rows;
  dgm_table_free(&t);
  return status;
}

static dgm_status fill_region(dgm_reader *reader, const char *region, const draft *d) {
  dgm_material_model model = d->model;
  model.eps_r = d->eps_r.number;
  model.mu_r = d->mu_r.number;
  model.sigma = d->sigma.number;
  model.eps_r_tensor = d->eps_r.given;
  model.mu_r_tensor = d->mu_r.given;
  model.sigma_tensor = d->sigma.given;
  model.debye = d->debye;
  model.drude = d->drude;
  model.lorentz = d->lorentz;
  model.table = d->table;
  return dgm_problem_set_material_model(reader->loaded->problem, region, &model);
}

dgm_status dgm_read_material(dgm_reader *reader, const dgm_entry *entry, const char *region) {
  static const dgm_key keys[] = {
      {"eps_r", read_relative, offsetof(draft, eps_r), DGM_OPTIONAL},
      {"mu_r", read_relative, offsetof(draft, mu_r), DGM_OPTIONAL},
      {"sigma", read_conductivity, offsetof(draft, sigma), DGM_OPTIONAL},
      {"loss_tangent", read_pure, offsetof(draft, model.loss_tangent), DGM_OPTIONAL},
      {"debye", read_debye, 0, DGM_OPTIONAL},
      {"drude", read_drude, 0, DGM_OPTIONAL},
      {"lorentz", read_lorentz, 0, DGM_OPTIONAL},
      {"table", read_measured, 0, DGM_OPTIONAL},
      {0},
  };
  draft d = {.eps_r.number = 1, .mu_r.number = 1};
  dgm_status status = dgm_read_keys(reader, entry, keys, &d);
  if (status == DGM_OK) status = fill_region(reader, region, &d);
  free(d.table);
  return status;
}
