#include "core/io/gmsh_types.h"

#include <stddef.h>

/* clang-format off */
#define POINT_OR_LINE(dimension, nodes) {dimension, (dimension) + 1, nodes, DGM_TET, 0}
#define FACE(vertices, nodes) {2, vertices, nodes, DGM_TET, 0}

static const dgm_gmsh_type types[] = {
    [15] = POINT_OR_LINE(0, 1),
    [1] = POINT_OR_LINE(1, 2),               [8] = POINT_OR_LINE(1, 3),
    [26] = POINT_OR_LINE(1, 4),              [27] = POINT_OR_LINE(1, 5),
    [2] = FACE(3, 3),                        [9] = FACE(3, 6),
    [20] = FACE(3, 9),                       [21] = FACE(3, 10),
    [22] = FACE(3, 12),                      [23] = FACE(3, 15),
    [3] = FACE(4, 4),                        [16] = FACE(4, 8),
    [10] = FACE(4, 9),                       [39] = FACE(4, 12),
    [36] = FACE(4, 16),                      [40] = FACE(4, 16),
    [37] = FACE(4, 25),
    [4] = {3, 4, 4, DGM_TET, 1},             [11] = {3, 4, 10, DGM_TET, 2},
    [29] = {3, 4, 20, DGM_TET, 3},           [30] = {3, 4, 35, DGM_TET, 4},
    [137] = {3, 4, 16, DGM_TET, 3},          [32] = {3, 4, 22, DGM_TET, 4},
    [6] = {3, 6, 6, DGM_PRISM, 1},           [13] = {3, 6, 18, DGM_PRISM, 2},
    [90] = {3, 6, 40, DGM_PRISM, 3},         [91] = {3, 6, 75, DGM_PRISM, 4},
    [18] = {3, 6, 15, DGM_PRISM, 2},         [111] = {3, 6, 24, DGM_PRISM, 3},
    [112] = {3, 6, 33, DGM_PRISM, 4},
    [5] = {3, 8, 8, DGM_HEX, 1},             [12] = {3, 8, 27, DGM_HEX, 2},
    [92] = {3, 8, 64, DGM_HEX, 3},           [93] = {3, 8, 125, DGM_HEX, 4},
    [17] = {3, 8, 20, DGM_HEX, 2},           [99] = {3, 8, 32, DGM_HEX, 3},
    [100] = {3, 8, 44, DGM_HEX, 4},
    [7] = {3, 5, 5, DGM_PYRAMID, 1},         [14] = {3, 5, 14, DGM_PYRAMID, 2},
    [118] = {3, 5, 30, DGM_PYRAMID, 3},      [119] = {3, 5, 55, DGM_PYRAMID, 4},
    [19] = {3, 5, 13, DGM_PYRAMID, 2},       [125] = {3, 5, 21, DGM_PYRAMID, 3},
    [126] = {3, 5, 29, DGM_PYRAMID, 4},
};

/* The lattice point of each node after the vertices, which Gmsh numbers as we do. */
/* NOLINTBEGIN(bugprone-suspicious-missing-comma): long lists run over several lines. */
static const char *const points[DGM_SHAPE_COUNT][DGM_MAX_GEOMETRY_ORDER + 1] = {
    [DGM_TET][2] =
        "100 110 010 001 011 101 ",
    [DGM_TET][3] =
        "100 200 210 120 020 010 002 001 012 021 102 201 110 101 011 111 ",
    [DGM_TET][4] =
        "100 200 300 310 220 130 030 020 010 003 002 001 013 022 031 103 202 301 110 120 "
        "210 101 201 102 011 012 021 112 211 121 111 ",
    [DGM_PRISM][2] =
        "100 010 001 110 201 021 102 012 112 101 011 111 ",
    [DGM_PRISM][3] =
        "100 200 010 020 001 002 210 120 301 302 031 032 103 203 013 023 213 123 110 113 "
        "101 201 202 102 011 012 022 021 211 121 122 212 111 112 ",
    [DGM_PRISM][4] =
        "100 200 300 010 020 030 001 002 003 310 220 130 401 402 403 041 042 043 104 204 "
        "304 014 024 034 314 224 134 110 120 210 114 214 124 101 301 303 103 201 302 203 "
        "102 202 011 013 033 031 012 023 032 021 022 311 131 133 313 221 132 223 312 222 "
        "111 113 112 211 213 212 121 123 122 ",
    [DGM_HEX][2] =
        "100 010 001 210 201 120 221 021 102 012 212 122 110 101 011 211 121 112 111 ",
    [DGM_HEX][3] =
        "100 200 010 020 001 002 310 320 301 302 230 130 331 332 031 032 103 203 013 023 "
        "313 323 233 133 110 120 220 210 101 201 202 102 011 012 022 021 311 321 322 312 "
        "231 131 132 232 113 213 223 123 111 211 221 121 112 212 222 122 ",
    [DGM_HEX][4] =
        "100 200 300 010 020 030 001 002 003 410 420 430 401 402 403 340 240 140 441 442 "
        "443 041 042 043 104 204 304 014 024 034 414 424 434 344 244 144 110 130 330 310 "
        "120 230 320 210 220 101 301 303 103 201 302 203 102 202 011 013 033 031 012 023 "
        "032 021 022 411 431 433 413 421 432 423 412 422 341 141 143 343 241 142 243 342 "
        "242 114 314 334 134 214 324 234 124 224 111 311 331 131 113 313 333 133 211 121 "
        "112 321 312 231 332 132 213 123 323 233 221 212 122 322 232 223 222 ",
    [DGM_PYRAMID][2] =
        "100 010 001 210 101 120 111 011 110 ",
    [DGM_PYRAMID][3] =
        "100 200 010 020 001 002 310 320 201 102 230 130 221 112 021 012 101 011 211 121 "
        "110 120 220 210 111 ",
    [DGM_PYRAMID][4] =
        "100 200 300 010 020 030 001 002 003 410 420 430 301 202 103 340 240 140 331 222 "
        "113 031 022 013 101 201 102 021 011 012 311 321 212 231 131 122 110 130 330 310 "
        "120 230 320 210 220 111 211 221 121 112 ",
};
/* NOLINTEND(bugprone-suspicious-missing-comma) */
/* clang-format on */

const dgm_gmsh_type *dgm_gmsh_type_of(int number) {
  const bool is_listed = number > 0 && (size_t)number < sizeof types / sizeof *types;
  return is_listed && types[number].nodes ? &types[number] : NULL;
}

void dgm_gmsh_node_order(const dgm_lattice *lattice, int *nodes) {
  const int vertex_count = dgm_topologies[lattice->shape].vertex_count;
  for (int v = 0; v < vertex_count; v++) nodes[v] = v;
  const char *digits = points[lattice->shape][lattice->order];
  for (int n = vertex_count; n < lattice->count; n++, digits += 4)
    nodes[n] = dgm_lattice_find(lattice, digits[0] - '0', digits[1] - '0', digits[2] - '0');
}
