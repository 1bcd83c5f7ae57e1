#include "core/element/tet.h"

#include "core/base/numbers.h"

static int rank_of(const int32_t *nodes, int vertex) {
  const int32_t node = nodes[vertex];
  return (nodes[0] < node) + (nodes[1] < node) + (nodes[2] < node) + (nodes[3] < node);
}

dgm_tet dgm_tet_of(const dgm_mesh *mesh, int32_t element) {
  const int32_t *nodes = dgm_mesh_nodes(mesh, element);
  const double metres = dgm_mesh_metres(mesh);
  dgm_tet tet = {0};
  for (int v = 0; v < 4; v++) tet.vertices[rank_of(nodes, v)] = v;
  const double *origin = mesh->xyz[nodes[tet.vertices[0]]];
  for (int x = 0; x < 3; x++) {
    tet.origin[x] = metres * origin[x];
    for (int k = 0; k < 3; k++)
      tet.edges[k][x] = metres * (mesh->xyz[nodes[tet.vertices[k + 1]]][x] - origin[x]);
  }
  for (int k = 0; k < 3; k++)
    dgm_cross(tet.edges[(k + 1) % 3], tet.edges[(k + 2) % 3], tet.duals[k]);
  tet.det = dgm_dot(tet.edges[0], tet.duals[0]);
  const double inverse = 1 / tet.det;
  for (int k = 0; k < 3; k++)
    for (int x = 0; x < 3; x++) tet.duals[k][x] *= inverse;
  return tet;
}

int dgm_tet_sorted_face(const dgm_mesh *mesh, int32_t element, int face) {
  return rank_of(dgm_mesh_nodes(mesh, element), face);
}

void dgm_tet_point(const dgm_tet *tet, const double barycentric[4], double point[3]) {
  for (int x = 0; x < 3; x++) {
    point[x] = tet->origin[x];
    for (int k = 0; k < 3; k++) point[x] += barycentric[k + 1] * tet->edges[k][x];
  }
}

void dgm_tet_centre(const dgm_tet *tet, double point[3]) {
  dgm_tet_point(tet, (const double[4]){0.25, 0.25, 0.25, 0.25}, point);
}

void dgm_tet_barycentric(const dgm_tet *tet, const double point[3], double barycentric[4]) {
  double offset[3];
  for (int x = 0; x < 3; x++) offset[x] = point[x] - tet->origin[x];
  for (int k = 0; k < 3; k++) barycentric[k + 1] = dgm_dot(tet->duals[k], offset);
  barycentric[0] = 1 - barycentric[1] - barycentric[2] - barycentric[3];
}

void dgm_tet_heights(const dgm_tet *tet, double heights[4]) {
  double sum[3];
  for (int x = 0; x < 3; x++) sum[x] = tet->duals[0][x] + tet->duals[1][x] + tet->duals[2][x];
  heights[0] = 1 / dgm_norm(sum);
  for (int k = 0; k < 3; k++) heights[k + 1] = 1 / dgm_norm(tet->duals[k]);
}
