/* A tetrahedron's matrices as the tensor cores take them: [chunk][tile][lane]. A chunk is four
 * inputs: consecutive coefficients of the curl, or the same node of each face. In a curved cell
 * these lead to the quadrature points, and chunks of four points follow that lead back to the
 * nodes. */
#include "gpu/fused/fused.h"

enum { LANES = 32 };

static int curl_chunks(const dgm_factor *tet) { return (tet->lower_nodes + 3) / 4; }

/* Interleaved columns leave a lane with outputs 4 apart: side by side with those of its row's other
 * lanes, and where the next product wants its inputs. */
static int output_of(int tile, int lane) { return 8 * tile + lane / 8 + 4 * (lane / 4 % 2); }

static double to_node(const dgm_factor *tet, int chunk, int input, int node) {
  if (chunk >= curl_chunks(tet))
    return tet->lift[(input * tet->nodes + node) * tet->side_nodes + chunk - curl_chunks(tet)];
  const int k = 4 * chunk + input;
  return k < tet->lower_nodes ? tet->elevation[node * tet->lower_nodes + k] : 0;
}

static double to_point(const dgm_factor *tet, int chunk, int input, int point) {
  double sum = 0;
  for (int i = 0; i < tet->nodes; i++)
    sum += tet->matrices[DGM_TO_POINTS][point * tet->nodes + i] * to_node(tet, chunk, input, i);
  return sum;
}

static void bound_chunks(dgm_fused *fused, const dgm_factor *tet) {
  const int part_nodes = 8 * fused->kernel.tiles;
  for (int part = 0; part < fused->kernel.parts; part++) {
    int64_t first = UINT8_MAX, end = 0;
    for (int node = part * part_nodes; node < dgm_min(tet->nodes, (part + 1L) * part_nodes); node++)
      for (int k = 0; k < tet->lower_nodes; k++)
        if (tet->elevation[node * tet->lower_nodes + k] != 0) {
          first = dgm_min(first, k / 4);
          end = dgm_max(end, k / 4 + 1);
        }
    fused->op.first_chunks |= (uint64_t)first << 8 * part;
    fused->op.end_chunks |= (uint64_t)end << 8 * part;
  }
}

int64_t dgm_tet_entries(dgm_fused *fused, const dgm_gpu_group *group, double *entries) {
  const dgm_factor *tet = &group->reference->factors[0];
  const int points = tet->rule.count, tiles = fused->kernel.parts * fused->kernel.tiles,
            node_tiles = (tet->nodes + 7) / 8;
  const int forward = (curl_chunks(tet) + tet->side_nodes) * tiles * LANES;
  const int back = group->is_curved ? 2 * tiles * node_tiles * LANES : 0;
  if (!entries) return forward + back;
  bound_chunks(fused, tet);
  for (int i = 0; i < forward; i++) {
    const int output = output_of(i / LANES % tiles, i % LANES);
    if (output < (group->is_curved ? points : tet->nodes))
      entries[i] = (group->is_curved ? to_point : to_node)(tet, i / LANES / tiles, i % 4, output);
  }
  for (int i = 0; i < back; i++) {
    const int node = output_of(i / LANES % node_tiles, i % LANES),
              point = i / LANES / node_tiles * 4 + i % 4;
    if (node < tet->nodes && point < points)
      entries[forward + i] = tet->matrices[DGM_FROM_POINTS][node * points + point];
  }
  return forward + back;
}
