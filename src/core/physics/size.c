#include "core/physics/size.h"

#include "core/base/numbers.h"

typedef struct edges {
  int count;
  uint8_t ends[8][2];
} edges;

static const edges directions[DGM_SHAPE_COUNT][3] = {
    [DGM_TET] = {{6, {{0, 1}, {0, 2}, {1, 2}, {0, 3}, {1, 3}, {2, 3}}}},
    [DGM_PRISM] = {{6, {{0, 1}, {1, 2}, {2, 0}, {3, 4}, {4, 5}, {5, 3}}},
                   {3, {{0, 3}, {1, 4}, {2, 5}}}},
    [DGM_HEX] = {{4, {{0, 1}, {3, 2}, {4, 5}, {7, 6}}},
                 {4, {{0, 3}, {1, 2}, {4, 7}, {5, 6}}},
                 {4, {{0, 4}, {1, 5}, {2, 6}, {3, 7}}}},
    [DGM_PYRAMID] = {{8, {{0, 1}, {1, 2}, {2, 3}, {3, 0}, {0, 4}, {1, 4}, {2, 4}, {3, 4}}}},
};

double dgm_element_size(const dgm_mesh *mesh, int32_t element) {
  const edges *sets = directions[dgm_mesh_block_of(mesh, element)->shape];
  const int32_t *nodes = dgm_mesh_nodes(mesh, element);
  double size = 0;
  for (const edges *set = sets; set < sets + 3 && set->count > 0; set++) {
    double sum = 0;
    for (int e = 0; e < set->count; e++)
      sum += dgm_distance(mesh->xyz[nodes[set->ends[e][0]]], mesh->xyz[nodes[set->ends[e][1]]]);
    size = fmax(size, sum / set->count);
  }
  return dgm_mesh_metres(mesh) * size;
}
