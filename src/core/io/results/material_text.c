#include "core/io/results/material_text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "core/physics/material.h"

DGM_PRINTF(2) static void append(dgm_material_text *t, const char *format, ...) {
  const size_t used = strlen(t->text);
  va_list values;
  va_start(values, format);
  vsnprintf(t->text + used, sizeof t->text - used, format, values);
  va_end(values);
}

static void append_property(dgm_material_text *t, const char *name, double number,
                            const double (*m)[3]) {
  if (m && (m[0][1] != 0 || m[0][2] != 0 || m[1][2] != 0))
    for (int i = 0; i < 3; i++)
      append(t, "%s%s[%g, %g, %g]%s", i ? "" : name, i ? ", " : " [", m[i][0], m[i][1], m[i][2],
             i == 2 ? "]" : "");
  else if (m && (m[0][0] != m[1][1] || m[0][0] != m[2][2]))
    append(t, "%s [%g, %g, %g]", name, m[0][0], m[1][1], m[2][2]);
  else
    append(t, "%s %g", name, m ? m[0][0] : number);
}

static void append_poles(dgm_material_text *t, const dgm_details *details) {
  static const char *const kinds[] = {"Debye", "Drude", "Lorentz"};
  int counts[3] = {0};
  for (int p = 0; p < details->pole_count; p++)
    counts[details->poles[p].relaxes ? 0 : details->poles[p].resonance == 0 ? 1 : 2]++;
  for (int k = 0; k < 3; k++)
    if (counts[k] > 0) append(t, ", %d %s pole%s", counts[k], kinds[k], counts[k] > 1 ? "s" : "");
}

dgm_material_text dgm_describe_material(const dgm_material *material, const dgm_details *details) {
  const dgm_material_fit *fit = &details->fit;
  if (!dgm_has_details(details) && !dgm_is_fitted(fit) &&
      (material->eps_r == 0 || dgm_same_material(material, &(dgm_material){1, 1, 0})))
    return (dgm_material_text){"vacuum"};
  dgm_material_text t = {""};
  if (fit->table_rows > 0)
    append(&t, "a table of %d rows, whose permittivity is fitted to %.2g%% in the band by ",
           fit->table_rows, 100 * fit->error);
  if (fit->loss_tangent > 0)
    append(&t, "eps_r %g and loss tangent %g, held to %.2g%% in the band by ", fit->eps_r,
           fit->loss_tangent, 100 * fit->error);
  const bool has_tensors = details->has_tensors;
  append_property(&t, "eps_r", material->eps_r, has_tensors ? details->eps_r : NULL);
  append_property(&t, ", mu_r", material->mu_r, has_tensors ? details->mu_r : NULL);
  append_property(&t, ", sigma", material->sigma, has_tensors ? details->sigma : NULL);
  append(&t, " S/m");
  append_poles(&t, details);
  return t;
}
