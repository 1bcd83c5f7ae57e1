#include "core/physics/line.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/physics/dipole.h"
#include "dgmaxwell/currents.h"

static void describe(const dgm_source *source, char *text, size_t room) {
  const dgm_line *line = source->layout;
  double length = 0;
  for (int i = 0; i < line->count; i++) length += line->segments[i].length;
  char speed[48] = "", decay[48] = "";
  if (isfinite(line->speed)) snprintf(speed, sizeof speed, ", at %.4g c", line->speed / DGM_C0);
  if (isfinite(line->decay)) snprintf(decay, sizeof decay, ", decaying over %g m", line->decay);
  const double *start = line->segments[0].start;
  snprintf(text, room, "line of %g m from (%g, %g, %g) m in %d segment%s%s%s", length, start[0],
           start[1], start[2], line->count, line->count == 1 ? "" : "s", speed, decay);
}

static dgm_status approach(const dgm_problem *problem, const dgm_source *source,
                           const dgm_site *probe, dgm_resolution *resolution) {
  const dgm_line *line = source->layout;
  const dgm_segment *nearest = NULL;
  double nearest_along = 0;
  for (const dgm_segment *s = line->segments; s < line->segments + line->count; s++) {
    double along = 0;
    const double distance = dgm_segment_distance(&problem->choices.passages, s, probe->at, &along);
    if (distance >= resolution->source_distance) continue;
    resolution->source_distance = distance;
    nearest = s;
    nearest_along = along;
  }
  if (!nearest) return DGM_OK;
  dgm_site site;
  DGM_TRY(dgm_segment_site(problem->mesh, nearest, nearest_along, &site));
  return dgm_dipole_clearance(problem, &site, resolution);
}

static const dgm_source_kind line_kind = {"A",      DGM_Z0,  -1, dgm_line_add_currents,
                                          describe, approach};

typedef struct arguments {
  int count;
  const double *path;
  double speed, decay;
} arguments;

static dgm_status check_arguments(dgm_context *context, const arguments *a) {
  if (!a->path || a->count < 2)
    return dgm_fail(context, DGM_ERR_INPUT, "the path has %d point%s; give at least 2",
                    a->path ? a->count : 0, a->path && a->count == 1 ? "" : "s");
  for (int64_t i = 0; i < a->count; i++)
    DGM_TRY(dgm_check_vector(context, "path's point", a->path + 3 * i));
  if (!(a->speed >= 0))
    return dgm_fail(context, DGM_ERR_INPUT,
                    "the speed is %g m/s, but must be positive, or 0 for no delay", a->speed);
  if (!(a->decay >= 0))
    return dgm_fail(context, DGM_ERR_INPUT,
                    "the decay is %g m, but must be positive, or 0 for none", a->decay);
  return DGM_OK;
}

/* A repeated point adds nothing. */
static dgm_status add_segment(dgm_mesh *mesh, const double from[3], const double to[3],
                              dgm_line *line) {
  dgm_segment segment;
  double step[3];
  dgm_subtract(to, from, step);
  if (step[0] == 0 && step[1] == 0 && step[2] == 0) return DGM_OK;
  memcpy(segment.start, from, sizeof segment.start);
  DGM_TRY(dgm_unit_vector(mesh->context, "path's segment", step, segment.tangent));
  segment.length = dgm_dot(step, segment.tangent);
  line->segments[line->count++] = segment;
  dgm_passings passings = {0};
  const dgm_status status = dgm_segment_follow(mesh, &segment, &passings);
  free(passings.items);
  return status;
}

static dgm_status lay_out(const dgm_problem *problem, const void *given, void **layout) {
  const arguments *a = given;
  DGM_TRY(check_arguments(problem->context, a));
  char *bytes;
  DGM_TRY(DGM_NEW(problem->context, bytes,
                  (int64_t)(sizeof(dgm_line) + a->count * sizeof(dgm_segment))));
  dgm_line *line = *layout = bytes;
  line->speed = a->speed > 0 ? a->speed : INFINITY;
  line->decay = a->decay > 0 ? a->decay : INFINITY;
  for (int64_t i = 1; i < a->count; i++)
    DGM_TRY(add_segment(problem->mesh, a->path + 3 * (i - 1), a->path + 3 * i, line));
  if (line->count > 0) return DGM_OK;
  return dgm_fail(problem->context, DGM_ERR_INPUT,
                  "the path's points are all the same; give it a length, or use a dipole");
}

dgm_status dgm_problem_add_line_current(dgm_problem *problem, const char *name, int count,
                                        const double *path, double speed, double decay,
                                        const dgm_waveform *waveform) {
  return dgm_problem_add_source(problem, name, &line_kind, lay_out,
                                &(arguments){count, path, speed, decay}, waveform);
}
