/* A line is the integral of dipoles along it. They overlap so closely that their charges cancel,
 * but for those that the line's own current leaves.
 *
 * Consecutive dipoles with nearly the same delay form a span, whose delayed signals are
 * interpolated from a few. The currents of one signal in one cell become one term. */
#include <stdlib.h>
#include <string.h>

#include "core/physics/dipole.h"
#include "core/physics/line.h"

/* In element sizes: the widest spacing of the dipoles, and the closest that a slow or a decaying
 * current may ask for. */
static const double widest = 0.3, closest = 0.06;

/* The phase of the top frequency across a span, over which cubics follow it to 0.1%. */
static const double span_phase = 1.1;

/* The trapezoidal rule of seventh order (Alpert, 1999) has these in place of its first three
 * points. Even spacing matters: behind a steep front, Gauss points ring at half the frequency. */
enum { END_POINTS = 3, FEWEST_STEPS = 2 * END_POINTS - 1 };
static const double end_points[END_POINTS] = {0.2180540672543505, 1.001181873031216,
                                              1.997580526418033},
                    end_weights[END_POINTS] = {0.5408088967208193, 0.9516615045823566,
                                               1.007529598696824};

/* A point of the quadrature. */
typedef struct node {
  const dgm_segment *segment;
  double along, arc; /* From the start of the segment, and of the path. */
  double weight;     /* In metres. */
} node;

typedef struct builder {
  const dgm_problem *problem;
  dgm_excitation *excitation;
  int source;
  const dgm_line *line;
  double wavelength; /* Of the top frequency along the line. */
  dgm_passings passings;
  DGM_LIST(node) nodes;
  dgm_spread spread;
  bool is_too_fine, radiates;
} builder;

static double spacing_in(builder *b, double element_size) {
  const double wanted = fmin(b->wavelength / 4, b->line->decay / 2);
  b->is_too_fine |= wanted < closest * element_size;
  return fmin(fmax(wanted, closest * element_size), widest * element_size);
}

/* Point k of the steps + 1 on [0, 1]. */
static double rule_point(int steps, int k, double *weight) {
  if (steps < FEWEST_STEPS) {
    double points[FEWEST_STEPS], weights[FEWEST_STEPS];
    dgm_gauss(steps + 1, points, weights);
    *weight = weights[k];
    return points[k];
  }
  const int inwards = (int)dgm_min(k, steps - k);
  *weight = (inwards < END_POINTS ? end_weights[inwards] : 1) / steps;
  const double point = (inwards < END_POINTS ? end_points[inwards] : inwards) / steps;
  return k == inwards ? point : 1 - point;
}

/* A part of a segment over which the spacing is even. */
typedef struct piece {
  double from, to, steps;
  double finest, coarsest; /* Of the spacings that its elements ask for. */
} piece;

static dgm_status add_nodes(builder *b, const dgm_segment *segment, double before, const piece *p) {
  const int steps = (int)ceil(p->steps);
  for (int k = 0; k <= steps && steps > 0; k++) {
    double weight;
    const double along = p->from + (p->to - p->from) * rule_point(steps, k, &weight);
    DGM_TRY(DGM_APPEND(b->problem->context, b->nodes,
                       (node){segment, along, before + along, weight * (p->to - p->from)}));
  }
  return DGM_OK;
}

static dgm_status count_sides(const builder *b, const dgm_segment *segment, double along,
                              int *sides) {
  dgm_site site;
  dgm_balls balls;
  DGM_TRY(dgm_segment_site(b->problem->mesh, segment, along, &site));
  const dgm_status status = dgm_balls_find(b->problem, &site, 1e-3, &balls);
  *sides = balls.count;
  dgm_balls_free(&balls);
  return status;
}

/* A dipole's field jumps as it crosses a sheet or a change of material. */
static dgm_status find_crossing(const builder *b, const dgm_segment *segment, double at,
                                double next, bool *crosses) {
  int here, beyond;
  DGM_TRY(count_sides(b, segment, at, &here));
  DGM_TRY(count_sides(b, segment, (at + next) / 2, &beyond));
  *crosses = here > beyond;
  return DGM_OK;
}

/* A piece ends at such a crossing, and where the elements have doubled or halved. */
static dgm_status cut_segment(builder *b, const dgm_segment *segment, double before) {
  DGM_TRY(dgm_segment_follow(b->problem->mesh, segment, &b->passings));
  piece p = {.finest = INFINITY};
  for (const dgm_passing *next = b->passings.items; next < b->passings.items + b->passings.count;
       next++) {
    const double spacing = spacing_in(b, next->size);
    bool crosses;
    DGM_TRY(find_crossing(b, segment, p.to, next->end, &crosses));
    if (crosses || spacing > 2 * p.finest || 2 * spacing < p.coarsest) {
      DGM_TRY(add_nodes(b, segment, before, &p));
      p = (piece){.from = p.to, .to = p.to, .finest = INFINITY};
    }
    p = (piece){p.from, next->end, p.steps + (next->end - p.to) / spacing, fmin(p.finest, spacing),
                fmax(p.coarsest, spacing)};
  }
  return add_nodes(b, segment, before, &p);
}

/* The arc lengths whose delayed signals stand for all in a span. */
typedef struct span {
  int count, first_signal;
  double arcs[DGM_MOST_DRIVES];
} span;

/* A span of few nodes takes their own delays. */
static dgm_status open_span(builder *b, const node *nodes, int64_t count, span *s) {
  *s = (span){.count = 1, .first_signal = b->source};
  if (isinf(b->line->speed)) return DGM_OK;
  *s = (span){.count = (int)dgm_min(count, DGM_MOST_DRIVES),
              .first_signal = b->excitation->signal_count};
  double points[DGM_MOST_DRIVES], weights[DGM_MOST_DRIVES];
  dgm_gauss(s->count, points, weights);
  for (int k = 0; k < s->count; k++) {
    s->arcs[k] = s->count == count ? nodes[k].arc
                                   : nodes->arc + points[k] * (nodes[count - 1].arc - nodes->arc);
    DGM_TRY(dgm_excitation_add_lagged(b->problem->context, b->excitation, b->source,
                                      s->arcs[k] / b->line->speed));
  }
  return DGM_OK;
}

static dgm_drive drive_at(const span *s, double arc, double length) {
  dgm_drive drive = {0};
  for (int k = 0; k < s->count; k++) {
    double lagrange = 1;
    for (int j = 0; j < s->count; j++)
      if (s->arcs[j] != s->arcs[k]) lagrange *= (arc - s->arcs[j]) / (s->arcs[k] - s->arcs[j]);
    if (lagrange == 0) continue;
    drive.signals[drive.count] = s->first_signal + k;
    drive.weights[drive.count++] = length * lagrange;
  }
  return drive;
}

static dgm_status add_dipole(builder *b, const node *n, const span *s) {
  const dgm_drive drive = drive_at(s, n->arc, n->weight * exp(-n->arc / b->line->decay));
  dgm_dipole dipole;
  memcpy(dipole.direction, n->segment->tangent, sizeof dipole.direction);
  DGM_TRY(dgm_segment_site(b->problem->mesh, n->segment, n->along, &dipole.site));
  dgm_placing placing;
  DGM_TRY(dgm_dipole_spread(b->problem, &dipole, &drive, &b->spread, b->excitation, &placing));
  b->radiates |= !placing.is_cancelled;
  return DGM_OK;
}

static dgm_status add_spans(builder *b) {
  const double longest = b->wavelength * span_phase / (2 * DGM_PI);
  const node *end = b->nodes.items + b->nodes.count;
  for (const node *n = b->nodes.items; n < end;) {
    const node *beyond = n + 1;
    while (beyond < end && beyond->arc - n->arc <= longest) beyond++;
    span s;
    DGM_TRY(open_span(b, n, beyond - n, &s));
    for (; n < beyond; n++) DGM_TRY(add_dipole(b, n, &s));
  }
  return DGM_OK;
}

static dgm_status build(builder *b) {
  double before = 0;
  for (int i = 0; i < b->line->count; i++) {
    DGM_TRY(cut_segment(b, &b->line->segments[i], before));
    before += b->line->segments[i].length;
  }
  DGM_TRY(add_spans(b));
  const char *name = b->problem->sources[b->source].name;
  if (b->is_too_fine)
    dgm_log(b->problem->context, DGM_LOG_WARNING,
            "source \"%.100s\" changes along its path within %.3g m, which the mesh there cannot "
            "follow; check the units of its speed, decay and waveform, or refine the mesh",
            name, fmin(b->wavelength, b->line->decay));
  if (!b->radiates) dgm_warn_of_silence(b->problem->context, name);
  return DGM_OK;
}

dgm_status dgm_line_add_currents(const dgm_problem *problem, const dgm_references *references,
                                 int source, dgm_excitation *excitation) {
  const dgm_line *line = problem->sources[source].layout;
  const double top = fmax(problem->sources[source].top_frequency, excitation->band[1]);
  builder b = {.problem = problem,
               .excitation = excitation,
               .source = source,
               .line = line,
               .wavelength = top > 0 ? line->speed / top : INFINITY,
               .spread = {.mesh = problem->mesh, .references = references}};
  const dgm_status status = build(&b);
  dgm_spread_free(&b.spread);
  free(b.passings.items);
  free(b.nodes.items);
  return status;
}
