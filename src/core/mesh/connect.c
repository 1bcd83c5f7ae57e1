#include "core/mesh/connect.h"

#include <omp.h>
#include <stdlib.h>

#include "core/base/numbers.h"
#include "core/mesh/diagnosis.h"

/* A face's vertices in an order that all its sides agree on: from the lowest, towards the lower of
 * that one's two neighbours. */
typedef struct keyed_side {
  int32_t lowest, opposite; /* A triangle has DGM_NO_NODE opposite. */
  uint64_t neighbours;
  dgm_face_link side; /* Its orientation takes the agreed order to its own. */
} keyed_side;

static keyed_side key_of_vertices(const int32_t vertices[4], int size) {
  int start = 0;
  for (int v = 1; v < size; v++) start = vertices[v] < vertices[start] ? v : start;
  const int32_t after = vertices[start + 1 == size ? 0 : start + 1];
  const int32_t before = vertices[start == 0 ? size - 1 : start - 1];
  return (keyed_side){
      .lowest = vertices[start],
      .opposite = size == 4 ? vertices[start ^ 2] : DGM_NO_NODE,
      .neighbours = (uint64_t)dgm_min(after, before) << 32 | (uint64_t)dgm_max(after, before),
      .side.orientation = (uint8_t)(2 * start + (before < after))};
}

static keyed_side key_of(const dgm_mesh *mesh, dgm_face_link side) {
  int32_t vertices[4];
  const int size = dgm_mesh_face_vertices(mesh, side.element, side.face, vertices);
  keyed_side key = key_of_vertices(vertices, size);
  key.side.element = side.element;
  key.side.face = side.face;
  return key;
}

/* For faces that share their lowest vertex. */
static bool precedes(const keyed_side *a, const keyed_side *b) {
  return a->neighbours != b->neighbours ? a->neighbours < b->neighbours : a->opposite < b->opposite;
}

static int compare_sides(const void *first, const void *second) {
  const keyed_side *a = first, *b = second;
  return precedes(a, b) ? -1 : precedes(b, a) ? 1 : a->side.element - b->side.element;
}

/* Equal faces stay in the order of their elements. Nearly all buckets are small. */
static void sort_bucket(keyed_side *keys, int64_t count) {
  if (count > 128) {
    qsort(keys, (size_t)count, sizeof *keys, compare_sides);
    return;
  }
  for (int64_t i = 1; i < count; i++) {
    const keyed_side moved = keys[i];
    int64_t j = i;
    for (; j > 0 && precedes(&moved, &keys[j - 1]); j--) keys[j] = keys[j - 1];
    keys[j] = moved;
  }
}

static void link_to(const dgm_mesh *mesh, const keyed_side *from, const keyed_side *to) {
  const dgm_mesh_block *block = dgm_mesh_block_of(mesh, from->side.element);
  dgm_face_link *link = block->links + from->side.face +
                        (int64_t)(from->side.element - block->first) * block->faces_per_element;
  if (!to) {
    *link = (dgm_face_link){.element = DGM_NO_ELEMENT};
    return;
  }
  const int size = from->opposite == DGM_NO_NODE ? 3 : 4;
  const int from_start = from->side.orientation / 2, to_start = to->side.orientation / 2;
  const int reversed = (from->side.orientation ^ to->side.orientation) & 1;
  const int shift = to_start + (reversed ? from_start : size - from_start);
  *link = to->side;
  link->orientation = (uint8_t)(2 * (shift < size ? shift : shift - size) + reversed);
}

/* Meshers number elements in no spatial order, so each side would otherwise wait for memory. */
static void prefetch_bucket(const dgm_face_index *index, int32_t vertex) {
  for (int64_t i = index->starts[vertex]; i < index->starts[vertex + 1]; i++) {
    __builtin_prefetch(dgm_mesh_nodes(index->mesh, index->sides[i].element));
    __builtin_prefetch(dgm_mesh_links(index->mesh, index->sides[i].element));
  }
}

/* Sorts and pairs one vertex's sides. Returns the first of three that coincide, or INT64_MAX. */
static int64_t connect_bucket(const dgm_face_index *index, int32_t vertex, keyed_side *keys) {
  const int64_t start = index->starts[vertex], count = index->starts[vertex + 1] - start;
  prefetch_bucket(index, vertex);
  for (int64_t i = 0; i < count; i++) keys[i] = key_of(index->mesh, index->sides[start + i]);
  sort_bucket(keys, count);
  for (int64_t i = 0; i < count; i++) index->sides[start + i] = keys[i].side;
  for (int64_t i = 0; i < count; i++) {
    if (i + 2 < count && !precedes(&keys[i], &keys[i + 2])) return start + i;
    if (i + 1 < count && !precedes(&keys[i], &keys[i + 1])) {
      link_to(index->mesh, &keys[i], &keys[i + 1]);
      link_to(index->mesh, &keys[i + 1], &keys[i]);
      i++;
    } else {
      link_to(index->mesh, &keys[i], NULL);
    }
  }
  return INT64_MAX;
}

/* One pass of a counting sort: it counts while there is no array of sides to fill. */
static void file_sides(const dgm_mesh_block *block, int64_t *cursors, dgm_face_link *sides) {
  const dgm_topology *topology = &dgm_topologies[block->shape];
  for (int32_t e = 0; e < block->count; e++) {
    const int32_t *nodes = block->nodes + (int64_t)e * block->nodes_per_element;
    for (int face = 0; face < topology->face_count; face++) {
      int64_t lowest = INT32_MAX;
      for (int v = 0; v < topology->face_sizes[face]; v++)
        lowest = dgm_min(lowest, nodes[topology->faces[face][v]]);
      const int64_t at = cursors[lowest]++;
      if (sides) sides[at] = (dgm_face_link){.element = block->first + e, .face = (uint8_t)face};
    }
  }
}

static dgm_status fill_index(dgm_face_index *index, int64_t *largest_bucket) {
  const dgm_mesh *mesh = index->mesh;
  DGM_TRY(DGM_NEW(mesh->context, index->starts, (int64_t)mesh->node_count + 2));
  for (int b = 0; b < mesh->block_count; b++) file_sides(&mesh->blocks[b], index->starts + 2, NULL);
  for (int64_t n = 0; n < mesh->node_count; n++) {
    *largest_bucket = dgm_max(*largest_bucket, index->starts[n + 2]);
    index->starts[n + 2] += index->starts[n + 1];
  }
  DGM_TRY(DGM_NEW(mesh->context, index->sides, index->starts[(int64_t)mesh->node_count + 1]));
  for (int b = 0; b < mesh->block_count; b++)
    file_sides(&mesh->blocks[b], index->starts + 1, index->sides);
  return DGM_OK;
}

dgm_status dgm_mesh_connect(dgm_mesh *mesh, dgm_face_index *index) {
  *index = (dgm_face_index){.mesh = mesh};
  for (int b = 0; b < mesh->block_count; b++) {
    dgm_mesh_block *block = &mesh->blocks[b];
    DGM_TRY(DGM_NEW(mesh->context, block->links, (int64_t)block->count * block->faces_per_element));
  }
  int64_t largest_bucket = 0, crowded = INT64_MAX;
  DGM_TRY(fill_index(index, &largest_bucket));

  const int threads = mesh->element_count > DGM_MESH_THREAD_THRESHOLD ? omp_get_max_threads() : 1;
  keyed_side *keys = NULL;
  DGM_TRY(DGM_NEW(mesh->context, keys, threads * largest_bucket));
#pragma omp parallel for num_threads(threads) schedule(dynamic, 1024) reduction(min : crowded)
  for (int32_t vertex = 0; vertex < mesh->node_count; vertex++) {
    keyed_side *own_keys = keys + omp_get_thread_num() * largest_bucket;
    crowded = dgm_min(crowded, connect_bucket(index, vertex, own_keys));
  }
  free(keys);
  return crowded == INT64_MAX ? DGM_OK : dgm_mesh_report_crowded_face(mesh, index->sides + crowded);
}

dgm_face_link dgm_face_index_find(const dgm_face_index *index, const int32_t vertices[4]) {
  const keyed_side wanted = key_of_vertices(vertices, vertices[3] == DGM_NO_NODE ? 3 : 4);
  dgm_face_link found = {.element = DGM_NO_ELEMENT};
  int64_t low = index->starts[wanted.lowest], high = index->starts[wanted.lowest + 1];
  while (low < high) {
    const int64_t middle = (low + high) / 2;
    const keyed_side key = key_of(index->mesh, index->sides[middle]);
    if (precedes(&key, &wanted)) {
      low = middle + 1;
    } else {
      high = middle;
      if (!precedes(&wanted, &key)) found = key.side;
    }
  }
  found.orientation = 0;
  return found;
}

void dgm_face_index_release(dgm_face_index *index) {
  free(index->starts);
  free(index->sides);
}
