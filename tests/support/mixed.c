/* Elements are first laid out on a grid of integers, where all are affine, and then mapped. */
#include "support/mixed.h"

#include <stdlib.h>

#include "core/base/hash_map.h"
#include "core/base/list.h"
#include "core/element/shape.h"

const char *const mix_names[MIX_COUNT] = {"tetrahedra", "prisms", "hexahedra", "pyramids", "mixed"};

/* A cell's side on the grid, which holds its centre and the nodes of every geometry order. */
enum { SIDE = 24, LAYER = 3 };

/* The last coordinate counts outwards through a ball's layers. */
typedef int spot __attribute__((vector_size(4 * sizeof(int))));

typedef struct piece {
  dgm_shape shape;
  int region;
  spot vertices[DGM_MAX_VERTICES];
} piece;

/* A star joins each of a cell's faces to its centre. */
typedef enum cut { PRISMS_X, PRISMS_Y, PRISMS_Z, TETS, HEX, STAR } cut;

typedef struct builder {
  dgm_context *context;
  const mixed_recipe *recipe;
  const dgrun_cavity *box;
  int layers;
  DGM_LIST(piece) pieces;
  dgm_hash_map node_at;
  DGM_LIST(double) xyz;
  DGM_LIST(int32_t) sizes, elements, regions, faces, surfaces;
} builder;

#define APPEND(b, list, ...) \
  assert_ok((b)->context, DGM_APPEND((b)->context, (b)->list, __VA_ARGS__))

static const spot STEPS[4] = {{SIDE}, {0, SIDE}, {0, 0, SIDE}, {0, 0, 0, SIDE}};

static uint64_t key_of(spot s) {
  return (uint64_t)s[3] << 48 | (uint64_t)s[2] << 32 | (uint64_t)s[1] << 16 | (uint64_t)s[0];
}

static cut cut_of(const mixed_recipe *recipe, spot corner) {
  static const cut ALONE[] = {TETS, PRISMS_Z, HEX, STAR};
  static const cut OCTANTS[8] = {HEX, PRISMS_Z, PRISMS_X, PRISMS_X, STAR, TETS, STAR, STAR};
  int octant = 0;
  for (int d = 0; d < 3; d++) {
    const int n = recipe->cells[d];
    octant |= (2 * ((corner[d] / SIDE + n) % n) >= n) << d;
  }
  return recipe->mix == MIX_ALL ? OCTANTS[octant] : ALONE[recipe->mix];
}

static void add_piece(builder *b, piece p, spot corner) {
  const mixed_recipe *recipe = b->recipe;
  const int count = dgm_topologies[p.shape].vertex_count;
  double x = 0, place[3];
  for (int v = 0; v < count; v++) x += (double)p.vertices[v][0] / (count * SIDE * recipe->cells[0]);
  for (int d = 0; d < 3; d++) place[d] = ((double)corner[d] / SIDE + 0.5) / recipe->cells[d];
  /* No centre lies at 0.49. */
  p.region = recipe->region_at ? recipe->region_at(place) : 1 + (x > 0.49);
  if (p.region != 0) APPEND(b, pieces, p);
}

/* Every square is cut along the diagonal from its lowest corner. */
static void add_star(builder *b, spot o) {
  const spot centre = o + (STEPS[0] + STEPS[1] + STEPS[2]) / 2;
  for (int face = 0; face < 6; face++) {
    const int d = face / 2, far = face % 2;
    const spot p = o + far * STEPS[d], u = STEPS[(d + 1) % 3], v = STEPS[(d + 2) % 3];
    const cut beyond = cut_of(b->recipe, o + (2 * far - 1) * STEPS[d]);
    if (beyond == TETS || (int)beyond == PRISMS_X + d) {
      add_piece(b, (piece){DGM_TET, 0, {p, p + u, p + u + v, centre}}, o);
      add_piece(b, (piece){DGM_TET, 0, {p, p + v, p + u + v, centre}}, o);
    } else {
      add_piece(b, (piece){DGM_PYRAMID, 0, {p, p + u, p + u + v, p + v, centre}}, o);
    }
  }
}

static void add_cell(builder *b, spot o) {
  const cut kind = cut_of(b->recipe, o);
  const spot x = STEPS[0], y = STEPS[1], z = STEPS[2], end = o + x + y + z;
  if (kind == STAR) add_star(b, o);
  if (kind == HEX)
    add_piece(b, (piece){DGM_HEX, 0, {o, o + x, end - z, o + y, o + z, end - y, end, end - x}}, o);
  for (int t = 0; kind == TETS && t < 6; t++) {
    const spot first = o + STEPS[t % 3], second = first + STEPS[(t + 1 + t % 2) % 3];
    add_piece(b, (piece){DGM_TET, 0, {o, first, second, end}}, o);
  }
  for (int t = 1; kind <= PRISMS_Z && t <= 2; t++) {
    const spot line = STEPS[kind], side = o + STEPS[(kind + t) % 3];
    add_piece(b, (piece){DGM_PRISM, 0, {o, side, end - line, o + line, side + line, end}}, o);
  }
}

/* The surface that holds a face, or 0. Also gives the face's vertices. */
static int wall_of(const builder *b, const piece *p, int face, int layer, spot at[4]) {
  const dgm_topology *topology = &dgm_topologies[p->shape];
  unsigned walls = ~0U;
  for (int v = 0; v < 4; v++) {
    at[v] = p->vertices[topology->faces[face][dgm_min(v, topology->face_sizes[face] - 1)]];
    for (int w = 0; w < 6; w++)
      if (at[v][w / 2] != w % 2 * SIDE * b->recipe->cells[w / 2] || at[v][LAYER] != SIDE * layer)
        walls &= ~(1U << w);
  }
  return __builtin_ffs((int)(walls & 63));
}

static int compare_spots(const void *a, const void *b) {
  const uint64_t p = key_of(*(const spot *)a), q = key_of(*(const spot *)b);
  return (p > q) - (p < q);
}

/* A layer on one face. Prisms whose vertices are sorted are cut alike where they meet. */
static void add_layer(builder *b, int region, int corners, const spot *base) {
  piece p = {corners == 3 ? DGM_PRISM : DGM_HEX, region, {{0}}};
  for (int v = 0; v < corners; v++) p.vertices[v] = base[v];
  if (corners == 3) qsort(p.vertices, 3, sizeof(spot), compare_spots);
  for (int v = 0; v < corners; v++) p.vertices[corners + v] = p.vertices[v] + STEPS[LAYER];
  if (b->recipe->mix != MIX_TETS) APPEND(b, pieces, p);
  for (const spot *v = p.vertices; b->recipe->mix == MIX_TETS && v < p.vertices + 3; v++)
    APPEND(b, pieces, (piece){DGM_TET, region, {v[0], v[1], v[2], v[3]}});
}

static void add_layers(builder *b) {
  for (int64_t i = 0, inner = b->pieces.count; i < inner; i++) {
    const piece p = b->pieces.items[i];
    for (int face = 0; face < dgm_topologies[p.shape].face_count; face++) {
      spot at[4];
      if (!wall_of(b, &p, face, 0, at)) continue;
      for (int layer = 0; layer < b->layers; layer++) {
        add_layer(b, p.region, dgm_topologies[p.shape].face_sizes[face], at);
        for (int v = 0; v < 4; v++) at[v] += STEPS[LAYER];
      }
    }
  }
}

static spot spot_in(const piece *p, const uint8_t steps[3], int order) {
  spot s = p->vertices[0];
  for (int d = 0; d < 3; d++)
    s += (p->vertices[dgm_topologies[p->shape].axes[d]] - p->vertices[0]) / order * steps[d];
  return s;
}

/* Draws an origin and the ends of three axes until they span the same piece. */
static piece turn(const piece *p, uint64_t seed) {
  const dgm_topology *topology = &dgm_topologies[p->shape];
  const int count = topology->vertex_count;
  for (piece drawn = *p, turned = *p;;) {
    for (int v = 0; v < count; v++) drawn.vertices[v] = p->vertices[dgm_mix(seed++) % count];
    unsigned covered = 0;
    for (int v = 0; v < count; v++) {
      turned.vertices[v] = spot_in(&drawn, topology->corners[v], 1);
      for (int w = 0; w < count; w++)
        covered |= (unsigned)(key_of(turned.vertices[v]) == key_of(p->vertices[w])) << w;
    }
    if (covered == (1U << count) - 1) return turned;
  }
}

/* Nodes are numbered as the elements come to need them, so they are shuffled too. */
static void shuffle(builder *b) {
  piece *pieces = b->pieces.items;
  for (int64_t i = b->pieces.count - 1; i >= 0; i--) {
    const uint64_t random = dgm_mix(dgm_mix(b->recipe->shuffle) + i);
    const piece turned = turn(&pieces[random % (i + 1)], random);
    pieces[random % (i + 1)] = pieces[i];
    pieces[i] = turned;
  }
}

/* In cells, and trilinear between the shifts of a cell's corners. */
static double jitter_at(const mixed_recipe *recipe, spot s, int axis) {
  double shift = 0;
  for (int corner = 0; corner < 8; corner++) {
    int64_t node = 0;
    double weight = recipe->jitter;
    for (int d = 2; d >= 0; d--) {
      const int index = s[d] / SIDE + (corner >> d & 1);
      node = node * (recipe->cells[d] + 1) + index;
      weight *= 1 - fabs((double)s[d] / SIDE - index);
      if (d == axis && index % recipe->cells[d] == 0) weight = 0;
    }
    shift += weight * dgm_noise(3 * node + axis);
  }
  return shift;
}

static void place(const builder *b, spot s, double point[3]) {
  const mixed_recipe *recipe = b->recipe;
  double unit[3], centred[3];
  for (int d = 0; d < 3; d++)
    unit[d] = ((double)s[d] / SIDE + jitter_at(recipe, s, d)) / recipe->cells[d];
  const double x = unit[0];
  dgrun_warp(recipe->warp, unit);
  if (recipe->keeps_x) unit[0] = x;
  for (int d = 0; d < 3; d++) {
    point[d] = b->box->min[d] + b->box->size[d] * pow(unit[d], 1 + recipe->grading);
    centred[d] = 2 * unit[d] - 1;
  }
  if (!recipe->is_ball) return;
  const double outwards = (double)s[LAYER] / (SIDE * b->layers);
  const double scale = 0.36 * (1 - outwards) + (outwards > 0 ? outwards / dgm_norm(centred) : 0);
  for (int d = 0; d < 3; d++)
    point[d] =
        b->box->min[d] + b->box->size[d] / 2 + MIXED_RADIUS * b->box->size[0] * scale * centred[d];
}

static int32_t node_at(builder *b, spot s) {
  int64_t node = b->xyz.count / 3;
  assert_ok(b->context, dgm_hash_map_intern(b->context, &b->node_at, key_of(s), &node));
  if (node < b->xyz.count / 3) return (int32_t)node;
  double point[3];
  place(b, s, point);
  for (int d = 0; d < 3; d++) APPEND(b, xyz, point[d]);
  return (int32_t)node;
}

static void list_piece(builder *b, const piece *p) {
  const dgm_lattice lattice = dgm_lattice_of(p->shape, (int)dgm_max(1, b->recipe->geometry_order));
  APPEND(b, sizes, lattice.count);
  APPEND(b, regions, p->region);
  for (int n = 0; n < lattice.count; n++)
    APPEND(b, elements, node_at(b, spot_in(p, lattice.points[n], lattice.order)));
  for (int face = 0; face < dgm_topologies[p->shape].face_count; face++) {
    spot at[4];
    const int wall = wall_of(b, p, face, b->layers, at);
    if (wall) APPEND(b, surfaces, wall);
    for (int v = 0; wall && v < 4; v++) APPEND(b, faces, node_at(b, at[v]));
  }
}

dgm_mesh *mixed_create(dgm_context *context, const mixed_recipe *recipe, const dgrun_cavity *box) {
  const int *n = recipe->cells;
  builder b = {.context = context, .recipe = recipe, .box = box};
  b.layers = recipe->is_ball ? (n[0] + 1) / 2 : 0;
  for (int c = 0; c < n[0] * n[1] * n[2]; c++)
    add_cell(&b, SIDE * (spot){c % n[0], c / n[0] % n[1], c / n[0] / n[1], 0});
  add_layers(&b);
  if (recipe->shuffle) shuffle(&b);
  for (int64_t i = 0; i < b.pieces.count; i++) list_piece(&b, &b.pieces.items[i]);
  dgm_mesh *mesh;
  assert_ok(context,
            dgm_mesh_create_mixed(context, b.xyz.count / 3, b.xyz.items, b.sizes.count,
                                  b.sizes.items, b.elements.items, b.regions.items,
                                  b.surfaces.count, b.faces.items, b.surfaces.items, 0, &mesh));
  void *lists[] = {b.pieces.items,  b.xyz.items,   b.sizes.items,   b.elements.items,
                   b.regions.items, b.faces.items, b.surfaces.items};
  for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) free(lists[i]);
  dgm_hash_map_release(&b.node_at);
  return mesh;
}
