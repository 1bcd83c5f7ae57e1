#include "core/scheme/laws.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/hash_map.h"
#include "core/base/list.h"
#include "core/physics/material.h"

typedef struct builder {
  dgm_context *context;
  dgm_assembly *assembly;
  int64_t extra_capacity, tensor_capacity;
  dgm_hash_map lists; /* From a hash of a list of extras to its start. */
} builder;

static const dgm_details *details_of(const dgm_assignment *assignment, int32_t element) {
  return dgm_assignment_details(assignment, assignment->material_of[element]);
}

int dgm_count_extras(const dgm_assignment *assignment, int32_t element) {
  const dgm_stretch *stretch = dgm_assignment_stretch(assignment, element);
  int count = details_of(assignment, element)->pole_count;
  for (int x = 0; x < 3 && stretch; x++) count += stretch->damping[x] > 0;
  return count;
}

bool dgm_is_rich(const dgm_assignment *assignment, int32_t element) {
  return details_of(assignment, element)->has_tensors || dgm_count_extras(assignment, element) > 0;
}

static void set_both(double pair[2], double value) { pair[0] = pair[1] = value; }

/* Stretching by s is a uniaxial medium (Gedney, 1996), which multiplies the rate by s along the
 * axis and divides it by s across. Either is a filter of first order on the rate. */
static void fill_stretch(double damping, double shift, int axis, dgm_extra extra) {
  set_both(extra[DGM_BY_RATE], 1);
  for (int c = 0; c < 3; c++) {
    set_both(extra[DGM_DECAY + c], c == axis ? -shift : -shift - damping);
    set_both(extra[DGM_GAIN + c], c == axis ? damping : -damping);
  }
}

/* The variables are the polarisation, or its current and then itself, scaled so that the energy is
 * half their square. */
static void fill_pole(const dgm_material_pole *pole, double eps, double seconds, dgm_extra extra) {
  const double damping = pole->damping * seconds;
  const double drive = sqrt(pole->strength) * (pole->relaxes ? damping : seconds);
  extra[DGM_BY_FIELD][0] = drive;
  extra[DGM_DIRECT][0] = pole->relaxes ? -damping * pole->strength / eps : 0;
  extra[DGM_TURN][1] = pole->relaxes ? 0 : pole->resonance * seconds;
  extra[DGM_TURN][0] = -extra[DGM_TURN][1];
  set_both(extra[DGM_WEIGHT], 0.5);
  for (int c = 0; c < 3; c++) {
    extra[DGM_DECAY + c][0] = -damping;
    extra[DGM_GAIN + c][0] = (pole->relaxes ? drive : -drive) / eps;
  }
}

static int axis_along(const dgm_chart *chart, int x) {
  int axis = 0;
  for (int d = 1; d < 3; d++)
    if (fabs(chart->edges[d][x]) / dgm_norm(chart->edges[d]) >
        fabs(chart->edges[axis][x]) / dgm_norm(chart->edges[axis]))
      axis = d;
  return axis;
}

/* Stretches come first, since they filter the curl alone. */
static void fill_extras(const dgm_discretisation *d, int32_t element, const dgm_chart *chart,
                        dgm_extra *extras) {
  const dgm_stretch *stretch = dgm_assignment_stretch(&d->assignment, element);
  const dgm_details *details = details_of(&d->assignment, element);
  for (int x = 0; x < 3 && stretch; x++)
    if (stretch->damping[x] > 0)
      fill_stretch(stretch->damping[x] * d->seconds, stretch->shift[x] * d->seconds,
                   axis_along(chart, x), *extras++);
  for (int p = 0; p < details->pole_count; p++)
    fill_pole(&details->poles[p], d->assignment.materials[d->assignment.material_of[element]].eps_r,
              d->seconds, *extras++);
}

/* The fields in a PML are not physical. A patch counts them, as its energy is only a norm. */
static bool is_uncounted(const dgm_assembly *assembly, int32_t element) {
  const dgm_discretisation *d = assembly->discretisation;
  return assembly == &d->whole && dgm_assignment_stretch(&d->assignment, element);
}

/* Writes the cell's list behind the system's, and keeps it only if it is new. */
static dgm_status find_extras(builder *b, int32_t element, const dgm_chart *chart, dgm_law *law) {
  dgm_system *system = &b->assembly->system;
  const size_t bytes = law->extra_count * sizeof(dgm_extra);
  DGM_TRY(DGM_GROW(b->context, system->extras, b->extra_capacity,
                   system->extra_count + law->extra_count));
  dgm_extra *list = memset(system->extras + system->extra_count, 0, bytes);
  fill_extras(b->assembly->discretisation, element, chart, list);
  if (is_uncounted(b->assembly, element))
    for (int m = 0; m < law->extra_count; m++) set_both(list[m][DGM_WEIGHT], m == 0 ? -1 : 0);
  uint64_t key = bytes, word;
  for (size_t i = 0; i < bytes; i += sizeof word) {
    memcpy(&word, (const char *)list + i, sizeof word);
    key = (key ^ key >> 29) * 0x9e3779b97f4a7c15U + word;
  }
  int64_t first;
  do {
    first = system->extra_count;
    DGM_TRY(dgm_hash_map_intern(b->context, &b->lists, key++, &first));
  } while (memcmp((const char *)(system->extras + first), (const char *)list, bytes) != 0);
  law->first_extra = (int32_t)first;
  if (first == system->extra_count) system->extra_count += law->extra_count;
  return DGM_OK;
}

static void invert(const double m[3][3], double inverse[3][3]) {
  for (int i = 0; i < 3; i++)
    dgm_cross(m[(i + 1) % 3], m[(i + 2) % 3], inverse[i]); /* It is symmetric. */
  const double det = dgm_dot(m[0], inverse[0]);
  for (int i = 0; i < 9; i++) inverse[i / 3][i % 3] /= det;
}

/* A Cartesian matrix as it acts on covariant components. */
static void fill_covariant(const dgm_chart *chart, double scale, const double cartesian[3][3],
                           int field, double matrix[9][2]) {
  for (int j = 0; j < 3; j++) {
    double image[3];
    for (int x = 0; x < 3; x++) image[x] = dgm_dot(cartesian[x], chart->duals[j]);
    for (int i = 0; i < 3; i++) matrix[3 * i + j][field] = scale * dgm_dot(chart->edges[i], image);
  }
}

static dgm_status add_tensor(builder *b, const dgm_cell *cell, const dgm_chart *chart,
                             dgm_law *law) {
  const dgm_discretisation *d = b->assembly->discretisation;
  if (!cell->is_affine)
    return dgm_fail(
        b->context, DGM_ERR_INPUT,
        "element %" PRId64
        " is curved or distorted, and its material is a tensor; mesh that region "
        "with straight tetrahedra, or with prisms or hexahedra whose opposite edges are parallel",
        dgm_mesh_number(d->problem->mesh, cell->element));
  dgm_system *system = &b->assembly->system;
  const dgm_details *details = details_of(&d->assignment, cell->element);
  const dgm_material *mean = &d->assignment.materials[d->assignment.material_of[cell->element]];
  DGM_TRY(DGM_GROW(b->context, system->tensors, b->tensor_capacity, system->tensor_count + 1));
  law->tensor = system->tensor_count++;
  double(*tensor)[9][2] = memset(system->tensors[law->tensor], 0, sizeof(dgm_tensor));
  for (int field = 0; field < 2; field++) {
    const double(*own)[3] = field == 0 ? details->eps_r : details->mu_r,
          scalar = field == 0 ? mean->eps_r : mean->mu_r;
    double inverse[3][3];
    invert(own, inverse);
    fill_covariant(chart, scalar, inverse, field, tensor[DGM_MIX]);
    fill_covariant(chart, 1 / scalar, own, field, tensor[DGM_UNMIX]);
    if (field == 0)
      fill_covariant(chart, 1 / scalar * DGM_Z0 * d->metres, details->sigma, field,
                     tensor[DGM_CONDUCTION]);
  }
  return DGM_OK;
}

static dgm_status fill_run(builder *b, dgm_part *part, int32_t first) {
  const dgm_discretisation *d = b->assembly->discretisation;
  const dgm_cell *cells = b->assembly->cells[part->reference->shape] + first;
  int count = 0;
  for (int i = 0; i < DGM_LAW_RUN && cells[i].element != DGM_NO_ELEMENT; i++)
    count = (int)dgm_max(count, dgm_count_extras(&d->assignment, cells[i].element));
  dgm_law *laws = part->laws + (first - part->groups[DGM_RICH_AFFINE].first);
  for (int i = 0; i < DGM_LAW_RUN; i++) {
    laws[i] = (dgm_law){.first_extra = laws[0].first_extra,
                        .extra_count = count,
                        .first_slot = part->extra_slot_count + i,
                        .tensor = DGM_NO_TENSOR};
    if (cells[i].element == DGM_NO_ELEMENT) continue;
    dgm_cell_map map;
    dgm_cell_map_load(&map, d->problem->mesh, &cells[i]);
    if (count > 0) DGM_TRY(find_extras(b, cells[i].element, &map.linear, &laws[i]));
    if (details_of(&d->assignment, cells[i].element)->has_tensors)
      DGM_TRY(add_tensor(b, &cells[i], &map.linear, &laws[i]));
  }
  part->extra_slot_count += DGM_LAW_RUN * count;
  return dgm_part_check_size(b->context, DGM_TET, part->extra_slot_count);
}

dgm_status dgm_add_laws(dgm_assembly *assembly, dgm_shape shape) {
  dgm_system *system = &assembly->system;
  dgm_part *part = &system->parts[shape];
  builder b = {assembly->discretisation->problem->context,
               assembly,
               system->extra_count,
               system->tensor_count,
               {0}};
  const int32_t first = part->groups[DGM_RICH_AFFINE].first,
                end = first + dgm_part_rich_slots(part);
  dgm_status status = DGM_NEW(b.context, part->laws, end - first);
  for (int32_t slot = first; slot < end && status == DGM_OK; slot += DGM_LAW_RUN)
    status = fill_run(&b, part, slot);
  dgm_hash_map_release(&b.lists);
  return status;
}

double dgm_law_stiffness(const dgm_system *system, const dgm_part *part, int32_t slot) {
  const dgm_law *law = dgm_part_law(part, slot);
  double rate = 0;
  for (int m = 0; law && m < law->extra_count; m++) {
    const double(*k)[2] = system->extras[law->first_extra + m];
    rate += fmax(-k[DGM_DECAY][0], -k[DGM_DECAY + 1][0]) + k[DGM_TURN][1] - k[DGM_DIRECT][0] +
            (k[DGM_DIRECT][0] == 0 ? sqrt(fabs(k[DGM_GAIN][0] * k[DGM_BY_FIELD][0])) : 0);
  }
  for (int64_t c = 0; law && law->tensor != DGM_NO_TENSOR && c < 3; c++)
    rate += system->tensors[law->tensor][DGM_CONDUCTION][4 * c][0];
  return rate;
}
