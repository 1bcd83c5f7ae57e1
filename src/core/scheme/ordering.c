#include "core/scheme/ordering.h"

#include <stdlib.h>

#include "core/base/numbers.h"
#include "core/base/sort.h"
#include "core/scheme/laws.h"

enum {
  AXIS_BITS = 18,
  CURVE_BITS = 3 * AXIS_BITS,
  EXTRA_BITS = 5,
  GROUP_SHIFT = CURVE_BITS + EXTRA_BITS
};

/* Skilling, "Programming the Hilbert curve" (2004). */
static uint64_t hilbert_index(uint32_t cell[3]) {
  for (uint32_t bit = 1U << (AXIS_BITS - 1); bit > 1; bit >>= 1)
    for (int x = 0; x < 3; x++) {
      const uint32_t invert = cell[x] & bit ? bit - 1 : 0;
      const uint32_t exchange = (cell[0] ^ cell[x]) & (bit - 1) & ~invert;
      cell[0] ^= invert | exchange;
      cell[x] ^= exchange;
    }
  uint64_t index = 0;
  for (int bit = AXIS_BITS - 1; bit >= 0; bit--)
    for (int x = 0; x < 3; x++) index = index << 1 | ((cell[x] >> bit ^ index) & 1);
  return index;
}

typedef struct cube {
  double corner[3], cells_per_metre;
} cube;

static cube cube_around(const dgm_mesh *mesh) {
  const double *min = mesh->min, *max = mesh->max;
  double extent = 0;
  cube c;
  for (int x = 0; x < 3; x++) {
    extent = fmax(extent, max[x] - min[x]);
    c.corner[x] = min[x] * dgm_mesh_metres(mesh);
  }
  c.cells_per_metre = ((1 << AXIS_BITS) - 1) / (extent * dgm_mesh_metres(mesh));
  return c;
}

/* From the high bits down: part, group, the number of extra variables, and the place on the curve.
 */
static uint64_t sort_key(const dgm_discretisation *d, const cube *c, int32_t element) {
  const dgm_mesh *mesh = d->problem->mesh;
  double centre[3];
  dgm_mesh_centre(mesh, element, centre);
  uint32_t cell[3];
  for (int x = 0; x < 3; x++) cell[x] = (uint32_t)((centre[x] - c->corner[x]) * c->cells_per_metre);
  const uint64_t shape = dgm_cell_shape(dgm_mesh_block_of(mesh, element)->shape);
  static const uint64_t GROUPS[2][2] = {{DGM_CURVED, DGM_RICH_CURVED},
                                        {DGM_AFFINE, DGM_RICH_AFFINE}};
  const uint64_t group =
      GROUPS[dgm_mesh_is_affine(mesh, element)][dgm_is_rich(&d->assignment, element)];
  const uint64_t extras = dgm_count_extras(&d->assignment, element) % (1 << EXTRA_BITS);
  return (shape * DGM_GROUPS + group) << GROUP_SHIFT | extras << CURVE_BITS | hilbert_index(cell);
}

static dgm_shape shape_of(uint64_t key) { return (dgm_shape)((key >> GROUP_SHIFT) / DGM_GROUPS); }

static dgm_group *group_of(dgm_assembly *a, uint64_t key) {
  return &a->system.parts[shape_of(key)].groups[(key >> GROUP_SHIFT) % DGM_GROUPS];
}

static dgm_status allocate_parts(dgm_assembly *a) {
  const dgm_mesh *mesh = a->discretisation->problem->mesh;
  for (int shape = 0; shape < DGM_CELL_SHAPES; shape++) {
    dgm_part *part = &a->system.parts[shape];
    if (dgm_part_cells(part) == 0) continue;
    part->reference = a->discretisation->references.of[shape];
    DGM_TRY(dgm_part_allocate(mesh->context, part));
    DGM_TRY(DGM_NEW(mesh->context, a->cells[shape], part->slot_count));
    for (int32_t slot = 0; slot < part->slot_count; slot++)
      a->cells[shape][slot].element = DGM_NO_ELEMENT;
  }
  return DGM_OK;
}

static dgm_status assign_slots(dgm_assembly *a, int32_t count, const dgm_keyed *sorted) {
  const dgm_mesh *mesh = a->discretisation->problem->mesh;
  DGM_TRY(DGM_NEW(mesh->context, a->slot_of, mesh->element_count));
  for (int32_t e = 0; e < mesh->element_count; e++) a->slot_of[e] = DGM_LEFT_OUT;
  for (int32_t i = 0; i < count; i++) {
    dgm_group *group = group_of(a, sorted[i].key);
    a->slot_of[sorted[i].item] = group->count;
    group->count += dgm_mesh_halves(mesh, (int32_t)sorted[i].item);
  }
  DGM_TRY(allocate_parts(a));
#pragma omp parallel for if (count > DGM_WORTH_THREADS)
  for (int32_t i = 0; i < count; i++) {
    const int32_t element = (int32_t)sorted[i].item;
    a->slot_of[element] += group_of(a, sorted[i].key)->first;
    for (int half = 0; half < dgm_mesh_halves(mesh, element); half++)
      a->cells[shape_of(sorted[i].key)][a->slot_of[element] + half] =
          dgm_cell_of(mesh, element, half);
  }
  return DGM_OK;
}

dgm_status dgm_order_cells(dgm_assembly *assembly, int32_t count, const int32_t *elements) {
  const dgm_mesh *mesh = assembly->discretisation->problem->mesh;
  const cube c = cube_around(mesh);
  dgm_keyed *keys;
  DGM_TRY(DGM_NEW(mesh->context, keys, count));
#pragma omp parallel for if (count > DGM_WORTH_THREADS)
  for (int32_t i = 0; i < count; i++) {
    const int32_t element = elements ? elements[i] : i;
    keys[i] = (dgm_keyed){sort_key(assembly->discretisation, &c, element), element};
  }
  dgm_status status = dgm_sort(mesh->context, count, keys);
  if (status == DGM_OK) status = assign_slots(assembly, count, keys);
  free(keys);
  return status;
}
