#include "core/mesh/tree.h"

#include <float.h>
#include <stdlib.h>

#include "core/base/list.h"
#include "core/mesh/geometry.h"

enum { LEAF_SIZE = 16 };

/* In a frame where the mesh spans about one unit, so that single precision serves. */
typedef struct box {
  float min[3], max[3];
} box;

typedef struct entry {
  box bounds;
  int32_t element;
} entry;

/* Branches are stored depth first: a first child follows its parent. */
typedef struct branch {
  box bounds;
  int32_t first, count; /* A leaf's entries; no others have any. */
  int32_t next;         /* The branch after this one and its descendants. */
} branch;

struct dgm_element_tree {
  const dgm_mesh *mesh;
  double origin[3], scale;
  entry *entries;
  DGM_LIST(branch) branches;
};

static const box empty_box = {{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};

static void include(box *whole, const float min[3], const float max[3]) {
  for (int c = 0; c < 3; c++) {
    whole->min[c] = min[c] < whole->min[c] ? min[c] : whole->min[c];
    whole->max[c] = max[c] > whole->max[c] ? max[c] : whole->max[c];
  }
}

static bool holds(const box *bounds, const double point[3]) {
  for (int c = 0; c < 3; c++)
    if (!(point[c] >= bounds->min[c] && point[c] <= bounds->max[c])) return false;
  return true;
}

static box box_of(const dgm_element_tree *tree, int32_t element) {
  const double margin = 4 * FLT_EPSILON + 64 * DBL_EPSILON * dgm_norm(tree->origin) * tree->scale;
  double min[3], max[3];
  dgm_mesh_bound(tree->mesh, element, min, max);
  box bounds;
  for (int c = 0; c < 3; c++) {
    bounds.min[c] = (float)((min[c] - tree->origin[c]) * tree->scale - margin);
    bounds.max[c] = (float)((max[c] - tree->origin[c]) * tree->scale + margin);
  }
  return bounds;
}

/* Halves the longest side of the box around the entries' centres, judged from a sample, and
 * returns how many lie in the lower half. */
static int32_t split(entry *entries, int32_t count) {
  box sums = empty_box;
  for (int64_t i = 0; i < count; i += 1 + count / 61) {
    float sum[3];
    for (int c = 0; c < 3; c++) sum[c] = entries[i].bounds.min[c] + entries[i].bounds.max[c];
    include(&sums, sum, sum);
  }
  int axis = 0;
  for (int c = 1; c < 3; c++)
    if (sums.max[c] - sums.min[c] > sums.max[axis] - sums.min[axis]) axis = c;
  const float middle = (sums.min[axis] + sums.max[axis]) / 2;
  int32_t lower = 0;
  for (int32_t i = 0; i < count; i++) { /* Swapping always is faster than a branch. */
    const entry moved = entries[i];
    entries[i] = entries[lower];
    entries[lower] = moved;
    lower += moved.bounds.min[axis] + moved.bounds.max[axis] < middle;
  }
  return lower > 0 && lower < count ? lower : count / 2;
}

static dgm_status grow(dgm_element_tree *tree, int32_t first, int32_t count) {
  const int64_t self = tree->branches.count;
  branch grown = {.bounds = empty_box, .first = first};
  DGM_TRY(DGM_APPEND(tree->mesh->context, tree->branches, grown));
  if (count <= LEAF_SIZE) {
    grown.count = count;
    for (int32_t i = first; i < first + count; i++)
      include(&grown.bounds, tree->entries[i].bounds.min, tree->entries[i].bounds.max);
  } else {
    const int32_t lower = split(tree->entries + first, count);
    DGM_TRY(grow(tree, first, lower));
    DGM_TRY(grow(tree, first + lower, count - lower));
    const branch *left = &tree->branches.items[self + 1];
    const branch *right = &tree->branches.items[left->next];
    grown.bounds = left->bounds;
    include(&grown.bounds, right->bounds.min, right->bounds.max);
  }
  grown.next = (int32_t)tree->branches.count;
  tree->branches.items[self] = grown;
  return DGM_OK;
}

static dgm_status build(dgm_element_tree *tree, bool (*is_wanted)(const dgm_mesh *, int32_t)) {
  const dgm_mesh *mesh = tree->mesh;
  double span[3];
  for (int c = 0; c < 3; c++) {
    tree->origin[c] = mesh->min[c];
    span[c] = mesh->max[c] - mesh->min[c];
  }
  tree->scale = 1 / dgm_norm(span);

  DGM_TRY(DGM_NEW(mesh->context, tree->entries, mesh->element_count));
  int32_t count = 0;
  for (int32_t e = 0; e < mesh->element_count; e++)
    if (!is_wanted || is_wanted(mesh, e)) tree->entries[count++].element = e;
#pragma omp parallel for if (count > DGM_MESH_THREAD_THRESHOLD)
  for (int32_t i = 0; i < count; i++)
    tree->entries[i].bounds = box_of(tree, tree->entries[i].element);
  return grow(tree, 0, count);
}

dgm_status dgm_element_tree_create(const dgm_mesh *mesh,
                                   bool (*is_wanted)(const dgm_mesh *, int32_t),
                                   dgm_element_tree **tree) {
  DGM_TRY(DGM_NEW(mesh->context, *tree, 1));
  (*tree)->mesh = mesh;
  const dgm_status status = build(*tree, is_wanted);
  if (status != DGM_OK) {
    dgm_element_tree_destroy(*tree);
    *tree = NULL;
  }
  return status;
}

void dgm_element_tree_destroy(dgm_element_tree *tree) {
  if (!tree) return;
  free(tree->entries);
  free(tree->branches.items);
  free(tree);
}

int32_t dgm_element_tree_find(const dgm_element_tree *tree, const double point[3], int32_t except) {
  double scaled[3], r[3];
  for (int c = 0; c < 3; c++) scaled[c] = (point[c] - tree->origin[c]) * tree->scale;
  int32_t lowest = INT32_MAX;
  for (int32_t at = 0; at < tree->branches.count;) {
    const branch *visited = &tree->branches.items[at];
    if (!holds(&visited->bounds, scaled)) {
      at = visited->next;
      continue;
    }
    for (int32_t i = visited->first; i < visited->first + visited->count; i++) {
      const int32_t element = tree->entries[i].element;
      if (element < lowest && element != except && holds(&tree->entries[i].bounds, scaled) &&
          dgm_mesh_invert(tree->mesh, element, point, r))
        lowest = element;
    }
    at++;
  }
  return lowest == INT32_MAX ? DGM_NO_ELEMENT : lowest;
}
