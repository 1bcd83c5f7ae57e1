/* From a material as the user states it to three numbers and their details. */
#include "core/base/numbers.h"
#include "core/physics/dispersion.h"
#include "core/physics/groups.h"
#include "core/physics/material.h"

/* A turned tensor that was printed to six digits is as far from symmetric, or from singular. */
static const double TYPING_ERROR = 1e-6;

/* Keeps a rate's square, and a strength, clear of overflow. */
static const double LARGEST = 1e50;

static dgm_status take_tensor(dgm_context *context, const char *name, const double *given,
                              bool may_vanish, double tensor[3][3]) {
  double size = 0, values[3];
  for (int i = 0; i < 9; i++) {
    if (!(fabs(given[i]) < LARGEST))
      return dgm_fail(context, DGM_ERR_INPUT, "the tensor %s holds %g; give numbers below %g", name,
                      given[i], LARGEST);
    size = fmax(size, fabs(given[i]));
  }
  for (int i = 0; i < 3; i++)
    for (int j = 0; j < 3; j++) {
      const double entry = given[3 * i + j], mirrored = given[3 * j + i];
      if (fabs(entry - mirrored) > TYPING_ERROR * size)
        return dgm_fail(context, DGM_ERR_INPUT,
                        "the tensor %s has %g for %c%c but %g for %c%c; make it symmetric", name,
                        entry, 'x' + i, 'x' + j, mirrored, 'x' + j, 'x' + i);
      tensor[i][j] = (entry + mirrored) / 2;
    }
  dgm_principal_values((const double(*)[3])tensor, values);
  if (!(values[0] > 0 || (may_vanish && values[0] >= -TYPING_ERROR * size)))
    return dgm_fail(context, DGM_ERR_INPUT,
                    "the tensor %s has the principal value %g, so the material is not passive; "
                    "make all three %s",
                    name, values[0], may_vanish ? "zero or positive" : "positive");
  for (int i = 0; i < 3; i++) tensor[i][i] -= fmin(values[0], 0);
  return DGM_OK;
}

static bool is_isotropic(double tensor[3][3]) {
  for (int i = 0; i < 9; i++)
    if (tensor[i / 3][i % 3] != (i % 4 == 0 ? tensor[0][0] : 0)) return false;
  return true;
}

/* Replaces `number` by the tensor's mean, and says whether that loses anything. */
static dgm_status take_property(dgm_context *context, const char *name, const double *given,
                                bool may_vanish, double *number, double tensor[3][3],
                                bool *is_anisotropic) {
  *is_anisotropic = false;
  if (!given) return DGM_OK;
  DGM_TRY(take_tensor(context, name, given, may_vanish, tensor));
  *is_anisotropic = !is_isotropic(tensor);
  *number = *is_anisotropic ? (tensor[0][0] + tensor[1][1] + tensor[2][2]) / 3 : tensor[0][0];
  return DGM_OK;
}

static dgm_status check_term(dgm_context *context, const char *kind, int index, const char *name,
                             double value, bool may_vanish) {
  if ((value > 1 / LARGEST || (may_vanish && value >= 0)) && value < LARGEST) return DGM_OK;
  return dgm_fail(context, DGM_ERR_INPUT,
                  "%s pole %d of the list has %s %g, which no passive material has; make it %s and "
                  "finite",
                  kind, index + 1, name, value, may_vanish ? "zero or positive" : "positive");
}

static dgm_status check_list(dgm_context *context, const char *name, int count, const void *list) {
  if (count == 0 || (count > 0 && list)) return DGM_OK;
  return dgm_fail(context, DGM_ERR_INPUT, "%s_count is %d%s; give the length of that list, or 0",
                  name, count, list ? "" : " and the list is null");
}

static dgm_status check_lists(dgm_context *context, const dgm_material_model *m) {
  DGM_TRY(check_list(context, "debye", m->debye_count, m->debye));
  DGM_TRY(check_list(context, "drude", m->drude_count, m->drude));
  DGM_TRY(check_list(context, "lorentz", m->lorentz_count, m->lorentz));
  DGM_TRY(check_list(context, "table", m->table_count, m->table));
  if ((int64_t)m->debye_count + m->drude_count + m->lorentz_count <= DGM_MAX_POLES) return DGM_OK;
  return dgm_fail(context, DGM_ERR_INPUT,
                  "a material may have %d poles; give a table of n and k to have fewer fitted",
                  DGM_MAX_POLES);
}

static void add_pole(dgm_details *details, dgm_material_pole pole) {
  if (pole.strength > 0) details->poles[details->pole_count++] = pole;
}

static dgm_status take_poles(dgm_context *context, const dgm_material_model *m, dgm_details *to) {
  const double turn = 2 * DGM_PI;
  for (int i = 0; i < m->debye_count; i++) {
    const dgm_debye p = m->debye[i];
    DGM_TRY(check_term(context, "Debye", i, "delta", p.delta, true));
    DGM_TRY(check_term(context, "Debye", i, "tau", p.tau, false));
    add_pole(to, (dgm_material_pole){true, p.delta, 1 / p.tau, 0});
  }
  for (int i = 0; i < m->drude_count; i++) {
    const dgm_drude p = m->drude[i];
    DGM_TRY(check_term(context, "Drude", i, "plasma", p.plasma, true));
    DGM_TRY(check_term(context, "Drude", i, "damping", p.damping, true));
    add_pole(to, (dgm_material_pole){false, pow(turn * p.plasma, 2), turn * p.damping, 0});
  }
  for (int i = 0; i < m->lorentz_count; i++) {
    const dgm_lorentz p = m->lorentz[i];
    DGM_TRY(check_term(context, "Lorentz", i, "delta", p.delta, true));
    DGM_TRY(check_term(context, "Lorentz", i, "resonance", p.resonance, false));
    DGM_TRY(check_term(context, "Lorentz", i, "damping", p.damping, true));
    add_pole(to, (dgm_material_pole){false, p.delta * pow(turn * p.resonance, 2), turn * p.damping,
                                     turn * p.resonance});
  }
  return DGM_OK;
}

static dgm_status fit(const dgm_problem *problem, const dgm_material_model *m,
                      bool eps_is_anisotropic, dgm_material *material, dgm_details *details) {
  if (m->table_count > 0) {
    if (material->eps_r != 1 || eps_is_anisotropic || material->sigma != 0 ||
        m->loss_tangent != 0 || details->pole_count > 0)
      return dgm_fail(problem->context, DGM_ERR_INPUT,
                      "a table of n and k is the whole permittivity; leave out eps_r, sigma, "
                      "loss_tangent and the poles");
    return dgm_fit_table(problem, m->table_count, m->table, material, details);
  }
  if (m->loss_tangent == 0) return DGM_OK;
  if (eps_is_anisotropic)
    return dgm_fail(problem->context, DGM_ERR_INPUT,
                    "loss_tangent beside a tensor eps_r is not supported in this version; give "
                    "sigma = 2 pi f eps0 eps_r loss_tangent for each axis, at mid-band");
  return dgm_fit_loss_tangent(problem, m->loss_tangent, material, details);
}

static void make_isotropic(double number, double tensor[3][3]) {
  for (int i = 0; i < 9; i++) tensor[i / 3][i % 3] = i % 4 == 0 ? number : 0;
}

dgm_status dgm_problem_set_material_model(dgm_problem *problem, const char *region,
                                          const dgm_material_model *model) {
  if (!problem) return DGM_ERR_STATE;
  dgm_context *context = problem->context;
  if (!model) return dgm_fail(context, DGM_ERR_INPUT, "the material is null");
  dgm_material_pole poles[DGM_MAX_POLES + DGM_MOST_FITTED_POLES];
  dgm_details d = {.poles = poles};
  dgm_material m = {model->eps_r, model->mu_r, model->sigma};
  bool varies[3];
  DGM_TRY(take_property(context, "eps_r", model->eps_r_tensor, false, &m.eps_r, d.eps_r, varies));
  DGM_TRY(take_property(context, "mu_r", model->mu_r_tensor, false, &m.mu_r, d.mu_r, varies + 1));
  DGM_TRY(
      take_property(context, "sigma", model->sigma_tensor, true, &m.sigma, d.sigma, varies + 2));
  DGM_TRY(dgm_check_material(context, &m));
  DGM_TRY(check_lists(context, model));
  DGM_TRY(take_poles(context, model, &d));
  DGM_TRY(fit(problem, model, varies[0], &m, &d));
  if (!varies[0]) make_isotropic(m.eps_r, d.eps_r);
  if (!varies[1]) make_isotropic(m.mu_r, d.mu_r);
  if (!varies[2]) make_isotropic(m.sigma, d.sigma);
  d.has_tensors = varies[0] || varies[1] || varies[2];
  if (d.has_tensors) m.sigma = 0;
  return dgm_problem_fill(problem, region, &m, &d);
}

dgm_status dgm_problem_get_permittivity(const dgm_problem *problem, const char *region,
                                        double frequency, double eps[2]) {
  if (!problem) return DGM_ERR_STATE;
  if (!eps) return dgm_fail(problem->context, DGM_ERR_INPUT, "the place for eps is null");
  if (!(frequency > 0 && isfinite(frequency)))
    return dgm_fail(problem->context, DGM_ERR_INPUT,
                    "the frequency is %g Hz, but must be positive and finite", frequency);
  int index = -1;
  if (region) DGM_TRY(dgm_group_find(problem->mesh, DGM_REGION, region, &index));
  const dgm_material *material = &problem->choices.materials[1 + index];
  if (material->eps_r == 0)
    return dgm_fail(problem->context, DGM_ERR_INPUT, "\"%.60s\" has no material; give it one first",
                    region ? region : "default");
  const double complex value =
      dgm_permittivity(material, &problem->choices.details[1 + index], frequency);
  eps[0] = creal(value);
  eps[1] = cimag(value);
  return DGM_OK;
}
