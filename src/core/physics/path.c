#include "core/physics/path.h"

#include "core/physics/size.h"

/* In element sizes: the steps along a segment, and how closely a face is then found. */
static const double stride = 0.25, precision = 1e-8;

static void place(const dgm_segment *segment, double along, double point[3]) {
  for (int x = 0; x < 3; x++) point[x] = segment->start[x] + along * segment->tangent[x];
}

dgm_status dgm_segment_site(dgm_mesh *mesh, const dgm_segment *segment, double along,
                            dgm_site *site) {
  *site = (dgm_site){0};
  place(segment, along, site->at);
  return dgm_mesh_locate(mesh, site->at, &site->element);
}

static bool is_in(dgm_mesh *mesh, const dgm_segment *segment, double along, int32_t element) {
  dgm_site site;
  return dgm_segment_site(mesh, segment, along, &site) == DGM_OK && site.element == element;
}

/* Just beyond the place where it leaves the element that holds it at `from`, or else its end. */
static double find_exit(dgm_mesh *mesh, const dgm_segment *segment, double from, int32_t element,
                        double size) {
  double inside, outside = from;
  do {
    inside = outside;
    outside = fmin(inside + stride * size, segment->length);
  } while (outside > inside && is_in(mesh, segment, outside, element));
  const int halvings = (int)ceil(log2(stride / precision));
  for (int i = 0; i < halvings; i++) {
    const double middle = (inside + outside) / 2;
    *(is_in(mesh, segment, middle, element) ? &inside : &outside) = middle;
  }
  return fmin(outside + precision * size, segment->length);
}

static dgm_status fail_outside(dgm_mesh *mesh, const dgm_site *site, bool is_start) {
  if (is_start) return DGM_ERR_INPUT; /* The mesh's own message says it all. */
  return dgm_fail(mesh->context, DGM_ERR_INPUT,
                  "the path leaves the mesh at (%.7g, %.7g, %.7g) m; end it there, lead it another "
                  "way or enlarge the mesh, and check the unit",
                  site->at[0], site->at[1], site->at[2]);
}

dgm_status dgm_segment_follow(dgm_mesh *mesh, const dgm_segment *segment, dgm_passings *passings) {
  passings->count = 0;
  double along = 0;
  for (;;) {
    dgm_site site;
    const dgm_status status = dgm_segment_site(mesh, segment, along, &site);
    if (status == DGM_ERR_INPUT) return fail_outside(mesh, &site, along == 0);
    if (status != DGM_OK || along == segment->length) return status;
    const double size = dgm_element_size(mesh, site.element);
    along = find_exit(mesh, segment, along, site.element, size);
    DGM_TRY(DGM_APPEND(mesh->context, *passings, (dgm_passing){along, size}));
  }
}

/* With periodic copies the distance has several minima, so each of some parts is searched. */
double dgm_segment_distance(const dgm_passages *passages, const dgm_segment *segment,
                            const double point[3], double *along) {
  const int parts = passages->count > 0 ? 16 : 1;
  double least = INFINITY;
  for (int part = 0; part < parts; part++) {
    const double low = segment->length * part / parts, high = segment->length * (part + 1) / parts;
    double foot[3], offset[3];
    place(segment, (low + high) / 2, foot);
    dgm_periodic_offset(passages, point, foot, offset);
    const double nearest =
        fmin(fmax((low + high) / 2 + dgm_dot(offset, segment->tangent), low), high);
    place(segment, nearest, foot);
    const double distance = dgm_periodic_distance(passages, point, foot);
    if (distance >= least) continue;
    least = distance;
    *along = nearest;
  }
  return least;
}
