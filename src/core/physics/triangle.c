#include "core/physics/triangle.h"

#include "core/base/numbers.h"

dgm_triangle dgm_triangle_of(const dgm_mesh *mesh, int32_t element, int face) {
  const int32_t *nodes = dgm_mesh_nodes(mesh, element);
  dgm_triangle t;
  for (int c = 0; c < 3; c++)
    for (int x = 0; x < 3; x++)
      t.corners[c][x] = dgm_mesh_metres(mesh) * mesh->xyz[nodes[(face + 1 + c) % 4]][x];
  double u[3], v[3];
  dgm_subtract(t.corners[1], t.corners[0], u);
  dgm_subtract(t.corners[2], t.corners[0], v);
  dgm_cross(u, v, t.normal);
  const double length = dgm_norm(t.normal);
  for (int x = 0; x < 3; x++) t.normal[x] /= length;
  return t;
}

double dgm_triangle_height(const dgm_triangle *triangle, const double point[3]) {
  double offset[3];
  dgm_subtract(point, triangle->corners[0], offset);
  return dgm_dot(offset, triangle->normal);
}

/* With room for rounding, so that no path slips between two triangles. */
static bool lies_over(const dgm_triangle *t, const double point[3]) {
  for (int c = 0; c < 3; c++) {
    double edge[3], offset[3], turn[3];
    dgm_subtract(t->corners[(c + 1) % 3], t->corners[c], edge);
    dgm_subtract(point, t->corners[c], offset);
    dgm_cross(edge, offset, turn);
    if (dgm_dot(turn, t->normal) < -1e-12 * dgm_dot(edge, edge)) return false;
  }
  return true;
}

static double segment_distance(const double from[3], const double to[3], const double point[3]) {
  double edge[3], offset[3];
  dgm_subtract(to, from, edge);
  dgm_subtract(point, from, offset);
  const double along = fmin(fmax(dgm_dot(offset, edge) / dgm_dot(edge, edge), 0), 1);
  for (int x = 0; x < 3; x++) offset[x] -= along * edge[x];
  return dgm_norm(offset);
}

double dgm_triangle_distance(const dgm_triangle *triangle, const double point[3]) {
  if (lies_over(triangle, point)) return fabs(dgm_triangle_height(triangle, point));
  double least = INFINITY;
  for (int c = 0; c < 3; c++)
    least =
        fmin(least, segment_distance(triangle->corners[c], triangle->corners[(c + 1) % 3], point));
  return least;
}

bool dgm_triangle_parts(const dgm_triangle *triangle, const double from[3], const double to[3]) {
  const double a = dgm_triangle_height(triangle, from), b = dgm_triangle_height(triangle, to);
  if ((a > 0) == (b > 0)) return false;
  double crossing[3];
  for (int x = 0; x < 3; x++) crossing[x] = from[x] + a / (a - b) * (to[x] - from[x]);
  return lies_over(triangle, crossing);
}
