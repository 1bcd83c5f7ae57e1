/* The elements around a point over which the fields are smooth: those within a ball that no wall,
 * sheet or change of material parts from the point. */
#ifndef DGM_PHYSICS_BALL_H
#define DGM_PHYSICS_BALL_H

#include "core/base/list.h"
#include "core/physics/problem.h"

/* Through periodic faces, a ball may reach one element several times. */
typedef struct dgm_member {
  int32_t element;
  double centre[3]; /* Of the ball, or of its periodic copy that reaches the element. */
  double middle[3]; /* Of the element, from there. */
} dgm_member;

typedef DGM_LIST(dgm_member) dgm_members;

enum { DGM_MAX_MIRRORS = 3 };

/* A wall that is flat as far as the ball reaches. */
typedef struct dgm_mirror {
  dgm_boundary wall; /* Electric or magnetic. */
  double normal[3];  /* Into the fields. */
  double height;     /* Of the ball's centre above it. */
} dgm_mirror;

typedef struct dgm_ball {
  double radius;
  double reach;        /* As it was asked for. */
  dgm_members members; /* The first holds the centre. */
  bool is_round;       /* It is isotropic, and only its mirrors cut it, at right angles. */
  int mirror_count;
  dgm_mirror mirrors[DGM_MAX_MIRRORS];
} dgm_ball;

/* One ball for each side of the point: several if it lies on a sheet or between materials. */
typedef struct dgm_balls {
  int count;
  dgm_ball *items;
} dgm_balls;

/* The radius is `reach` times the size of the elements at the site, or less if the ball is not
 * round. Release the result with dgm_balls_free(), on failure too. */
dgm_status dgm_balls_find(const dgm_problem *problem, const dgm_site *site, double reach,
                          dgm_balls *balls);
void dgm_balls_free(dgm_balls *balls);

#endif
