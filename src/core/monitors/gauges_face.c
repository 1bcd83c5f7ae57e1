/* On an absorbing face, gauges read the lowest orthogonal moments of E and H. A jump is all in the
 * highest ones, so it is read along a random pattern, whose square is right on average. */
#include <stdlib.h>
#include <string.h>

#include "core/base/numbers.h"
#include "core/monitors/gauge_kinds.h"
#include "core/scheme/faces.h"
#include "core/scheme/media.h"

typedef struct trace {
  dgm_gauged cell;
  const dgm_view *view;
  int nodes;              /* None beyond a wall. */
  dgm_pair (*weights)[2]; /* [node][the view's axis] */
} trace;

/* A sum over both sides' traces, which gives a channel for E and one for H. If it is crossed, it
 * takes H x n for H, and gives one channel for the two together. */
typedef struct quantity {
  dgm_pair factors[2]; /* By side. */
  bool is_crossed;
  dgm_channel channel;
} quantity;

/* One moment of a quantity. */
typedef struct dgm_face_gauge {
  trace sides[2];
  double scale;
  bool is_crossed;
} face_gauge;

/* Where two sides meet, as a link or a seam sees it. */
typedef struct contact {
  dgm_side sides[2]; /* Own and far. */
  dgm_boundary boundary;
  const dgm_rule *rule;
  const double *values[2]; /* [point][node] */
  const double *metrics;   /* [point][3] */
  const double *penalty;
} contact;

typedef struct builder {
  dgm_gauges *gauges;
  const dgm_discretisation *d;
  int jump_readings;
  dgm_rule rules[3]; /* By the number of quadrilaterals among the two sides. */
  double link_values[DGM_MAX_SEAM_POINTS * DGM_MAX_FACE_NODES];
  double link_metrics[DGM_MAX_SEAM_POINTS][3];
  double polynomials[DGM_MAX_TRIANGLE_NODES * DGM_MAX_SEAM_POINTS];
} builder;

static int face_of(dgm_side side) { return side.view / DGM_VIEWS_PER_FACE; }

static int corners_of(const builder *b, dgm_side side) {
  return b->d->references.of[side.shape]->face_corners[face_of(side)];
}

static bool has_far_side(const builder *b, const contact *c) {
  return c->sides[1].slot < b->d->whole.system.parts[c->sides[1].shape].slot_count;
}

/* `pattern` is [point][two orthonormal directions in the face], times the rule's weights. */
static dgm_status fill_trace(builder *b, const contact *c, int side, const double (*pattern)[2],
                             const quantity *read, trace *t) {
  const dgm_side *s = &c->sides[side];
  const dgm_reference *r = b->d->references.of[s->shape];
  const double outward = b->d->references.of[c->sides[0].shape]->views[c->sides[0].view].outward;
  *t = (trace){dgm_gauges_include(b->gauges, s->shape, s->slot), &r->views[s->view],
               r->face_nodes[face_of(*s)], NULL};
  DGM_TRY(DGM_NEW(b->d->problem->context, t->weights, t->nodes));
  for (int64_t q = 0; q < c->rule->count; q++) {
    const double *metric = c->metrics + 3 * q, length = sqrt(fabs(metric[2]));
    const double along[2] = {
        pattern[q][0] * length,
        pattern[q][1] / length - pattern[q][0] * length * metric[1] / metric[2]};
    const double across[2] = {-outward * (along[0] * metric[1] + along[1] * metric[2]),
                              outward * (along[0] * metric[0] + along[1] * metric[1])};
    for (int a = 0; a < 2; a++) {
      const dgm_pair factor =
          read->factors[side] * (dgm_pair){along[a], read->is_crossed ? across[a] : along[a]};
      for (int i = 0; i < t->nodes; i++)
        t->weights[i][a] += factor * c->values[side][q * t->nodes + i];
    }
  }
  return DGM_OK;
}

static dgm_status add_gauge(builder *b, const contact *c, const double (*pattern)[2], double weight,
                            const quantity *read) {
  dgm_gauges *g = b->gauges;
  DGM_TRY(DGM_GROW(b->d->problem->context, g->faces.items, g->faces.capacity, g->faces.count + 1));
  face_gauge *gauge = &g->faces.items[g->faces.count++];
  *gauge = (face_gauge){.scale = sqrt(weight), .is_crossed = read->is_crossed};
  for (int side = 0; side <= has_far_side(b, c); side++)
    DGM_TRY(fill_trace(b, c, side, pattern, read, &gauge->sides[side]));
  return dgm_gauges_add_channels(g, read->is_crossed ? 1 : 2, read->channel);
}

static dgm_status add_moments(builder *b, const contact *c, double weight, int degree,
                              quantity read) {
  dgm_orthonormal_polynomials(c->rule, 2, degree, b->polynomials);
  for (int k = 0; k < 2 * dgm_triangle_nodes(degree); k++) {
    double pattern[DGM_MAX_SEAM_POINTS][2] = {{0}};
    for (int q = 0; q < c->rule->count; q++)
      pattern[q][k % 2] = c->rule->weights[q] * b->polynomials[k / 2 * c->rule->count + q];
    DGM_TRY(add_gauge(b, c, pattern, weight, &read));
  }
  return DGM_OK;
}

static dgm_status add_noise(builder *b, const contact *c, double weight, quantity read) {
  for (int i = 0; i < b->jump_readings; i++) {
    uint64_t seed = dgm_mix((uint64_t)b->gauges->faces.count);
    double pattern[DGM_MAX_SEAM_POINTS][2];
    for (int q = 0; q < c->rule->count; q++)
      for (int a = 0; a < 2; a++)
        pattern[q][a] = copysign(sqrt(c->rule->weights[q]), dgm_noise(seed++));
    DGM_TRY(add_gauge(b, c, pattern, weight / b->jump_readings, &read));
  }
  return DGM_OK;
}

/* Times the roots of the penalties. */
static quantity jump_of(const contact *c, dgm_channel channel) {
  const dgm_pair roots = {sqrt(fabs(c->penalty[1])), sqrt(fabs(c->penalty[0]))};
  return (quantity){.factors = {-roots, roots}, .channel = channel};
}

static double admittance_of(const builder *b, dgm_side side) {
  const dgm_assignment *a = &b->d->assignment;
  return 1 / dgm_impedance(
                 &a->materials[a->material_of[b->d->whole.cells[side.shape][side.slot].element]]);
}

/* The waves that arrive drive a current through the admittances of both sides and of the wall. That
 * sets the E on the face, and the scheme damps how far the cell's own is from it. */
static dgm_status add_lossy(builder *b, const contact *c, const dgm_lossy_wall *wall,
                            double weight) {
  const bool is_sheet = has_far_side(b, c), is_conductor = wall->conductivity > 0;
  const double own = admittance_of(b, c->sides[0]), root = sqrt(own),
               far = is_sheet ? admittance_of(b, c->sides[1]) : 0;
  const double resistance = wall->resistance / DGM_Z0, divisor = 1 + resistance * (own + far);
  quantity drive = {.factors = {{root, 1 / root}, {far / root, -1 / root}}, .is_crossed = true};
  if (is_conductor)
    drive.channel.skin = own * dgm_skin_factor(wall) / (DGM_Z0 * sqrt(2));
  else
    drive.channel.absorbed = own * resistance / (divisor * divisor) / (is_sheet ? 2 : 1);
  quantity error = {.factors = {{root}}, .is_crossed = true, .channel.damped = 1};
  for (int side = 0; side < 2; side++)
    error.factors[side] -= own * resistance / divisor * drive.factors[side];
  const int degree = (int)dgm_min(dgm_max(b->gauges->degree, 2), b->d->problem->order);
  DGM_TRY(add_moments(b, c, weight, degree, drive));
  return add_noise(b, c, weight, error);
}

/* Fields may reach a PML and lose nothing: it takes the wave that leaves less the one that enters.
 */
static dgm_status add_opening(builder *b, const contact *c, double weight) {
  for (int sign = -1; sign <= 1; sign += 2)
    DGM_TRY(add_moments(
        b, c, weight, b->gauges->degree,
        (quantity){.factors = {{0.5, 0.5 * sign}}, .is_crossed = true, .channel.absorbed = sign}));
  return DGM_OK;
}

static int64_t rank_of(dgm_side side) {
  return ((int64_t)side.slot * DGM_CELL_SHAPES + side.shape) * DGM_MAX_FACES + face_of(side);
}

/* A complete survey reads each interior face from one of its sides. */
static dgm_status add_contact(builder *b, const contact *c, double weight) {
  const dgm_lossy_wall *lossy = dgm_lossy_wall_of(b->d->assignment.lossy_walls, c->boundary);
  if (lossy) return add_lossy(b, c, lossy, weight);
  if (c->boundary == DGM_BOUNDARY_PML) return add_opening(b, c, weight);
  if (c->boundary == DGM_BOUNDARY_ABSORBING)
    return add_moments(b, c, weight, b->gauges->degree, jump_of(c, (dgm_channel){.absorbed = 1}));
  const bool is_read_from_afar = c->boundary == DGM_BOUNDARY_NONE && b->gauges->is_complete &&
                                 rank_of(c->sides[1]) < rank_of(c->sides[0]);
  return is_read_from_afar ? DGM_OK
                           : add_noise(b, c, weight, jump_of(c, (dgm_channel){.damped = 1}));
}

static dgm_status add_seams(builder *b, const dgm_ghost *ghost, dgm_boundary boundary,
                            double weight) {
  const dgm_system *system = &b->d->whole.system;
  /* Every second seam of a sheet only leads to the wall. */
  for (int i = 0; i < ghost->seam_count; i += boundary == DGM_BOUNDARY_NONE ? 1 : 2) {
    const dgm_seam *seam = &system->seams[ghost->first_seam + i];
    const double *values = system->seam_values;
    const contact c = {{seam->own, seam->far},
                       boundary,
                       &b->rules[corners_of(b, seam->own) + corners_of(b, seam->far) - 6],
                       {values + seam->own_values, values + seam->far_values},
                       values + seam->metrics,
                       seam->coupling.penalty};
    DGM_TRY(add_contact(b, &c, weight));
  }
  return DGM_OK;
}

static dgm_status add_face(builder *b, dgm_side own, dgm_boundary boundary, double weight) {
  const dgm_system *system = &b->d->whole.system;
  const dgm_part *part = &system->parts[own.shape];
  const dgm_reference *r = part->reference;
  const uint32_t link = part->links[(int64_t)own.slot * r->faces + face_of(own)];
  const dgm_side far = {dgm_link_slot(own.shape, link), own.shape,
                        (uint8_t)dgm_link_view(own.shape, link)};
  for (int32_t i = 0; far.slot > part->slot_count && i < system->ghost_count; i++) {
    const dgm_ghost *ghost = &system->ghosts[i];
    if (ghost->slot == far.slot && system->seams[ghost->first_seam].own.shape == own.shape)
      return add_seams(b, ghost, boundary, weight);
  }
  const int corners = corners_of(b, own);
  const contact c = {{own, far},
                     boundary,
                     &b->rules[2 * corners - 6],
                     {b->link_values, b->link_values},
                     (const double *)b->link_metrics,
                     system->media[part->medium_of[own.slot]].faces[face_of(own)].penalty};
  dgm_evaluate_trace(r, own.view, c.rule, b->link_values);
  dgm_straight_face_metric(b->d->problem->mesh, &b->d->whole.cells[own.shape][own.slot],
                           &r->views[own.view], corners, part->metrics[own.slot][0],
                           b->link_metrics[0]);
  for (int q = 1; q < c.rule->count; q++)
    memcpy(b->link_metrics[q], b->link_metrics[0], sizeof *b->link_metrics);
  return add_contact(b, &c, weight);
}

/* Each interior face costs a neighbour. So a partial survey reads only the one whose turn it is,
 * which stands for the cell's half of them all. */
static dgm_status add_cell(builder *b, dgm_pick pick, int half, int turn) {
  const dgm_shape shape =
      dgm_cell_shape(dgm_mesh_block_of(b->d->problem->mesh, pick.element)->shape);
  const int32_t slot = b->d->whole.slot_of[pick.element] + half;
  const int faces = dgm_topologies[shape].face_count;
  for (int f = 0; f < faces; f++) {
    const dgm_side own = {slot, (uint8_t)shape, (uint8_t)(DGM_VIEWS_PER_FACE * f)};
    const dgm_facing facing = dgm_facing_of(b->d, &b->d->whole.cells[shape][slot], f);
    const dgm_boundary boundary = dgm_assignment_stretch(&b->d->assignment, facing.element)
                                      ? DGM_BOUNDARY_PML
                                      : facing.boundary;
    if (boundary != DGM_BOUNDARY_NONE || b->gauges->is_complete)
      DGM_TRY(add_face(b, own, boundary, pick.weight));
    else if (f == turn % faces)
      DGM_TRY(add_face(b, own, boundary, pick.weight * faces / 2));
  }
  return DGM_OK;
}

static dgm_status add_survey(builder *b, const dgm_survey *survey) {
  const dgm_problem *problem = b->d->problem;
  for (int k = 0; k < 3; k++)
    DGM_TRY(
        dgm_rule_on_face(problem->context, problem->order, 3 + (k > 0), 3 + (k > 1), &b->rules[k]));
  for (int32_t i = 0; i < survey->count; i++)
    for (int half = 0; half < dgm_mesh_halves(problem->mesh, survey->picks[i].element); half++)
      DGM_TRY(add_cell(b, survey->picks[i], half, i));
  return DGM_OK;
}

dgm_status dgm_face_gauges_add(dgm_gauges *gauges, const dgm_survey *survey) {
  builder *b;
  DGM_TRY(DGM_NEW(gauges->solver->context, b, 1));
  b->gauges = gauges;
  b->d = &gauges->solver->discretisation;
  b->jump_readings = (int)dgm_max(1, DGM_SURVEYED_ELEMENTS / survey->count);
  const dgm_status status = add_survey(b, survey);
  for (int k = 0; k < 3; k++) dgm_rule_free(&b->rules[k]);
  free(b);
  return status;
}

static dgm_pair read_trace(const dgm_gauges *g, const trace *t) {
  dgm_pair sum = {0, 0};
  if (t->nodes == 0) return sum;
  const int64_t n = g->solver->discretisation.references.of[t->cell.shape]->nodes;
  const dgm_pair *u = dgm_gauged_values(g, t->cell);
  for (int i = 0; i < t->nodes; i++) {
    const int node = t->view->nodes[i];
    const dgm_pair at[DGM_NO_COMPONENT + 1] = {u[node], u[n + node], u[2 * n + node]};
    sum += t->weights[i][0] * (at[t->view->plus[0]] - at[t->view->minus[0]]) +
           t->weights[i][1] * (at[t->view->plus[1]] - at[t->view->minus[1]]);
  }
  return sum;
}

double *dgm_face_gauges_read(const dgm_gauges *gauges, double *readings) {
  for (int64_t i = 0; i < gauges->faces.count; i++) {
    const face_gauge *gauge = &gauges->faces.items[i];
    const dgm_pair sum = gauge->scale * (read_trace(gauges, &gauge->sides[0]) +
                                         read_trace(gauges, &gauge->sides[1]));
    *readings++ = gauge->is_crossed ? sum[0] + sum[1] : sum[0];
    if (!gauge->is_crossed) *readings++ = sum[1];
  }
  return readings;
}

void dgm_face_gauges_free(dgm_gauges *gauges) {
  for (int64_t i = 0; i < gauges->faces.count; i++)
    for (int side = 0; side < 2; side++) free(gauges->faces.items[i].sides[side].weights);
  free(gauges->faces.items);
}
