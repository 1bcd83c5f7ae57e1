/* Sharing work among OpenMP's threads. */
#ifndef DGM_CPU_TEAM_H
#define DGM_CPU_TEAM_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* How much of one thread's share is taken. Each has its own cache lines. */
typedef struct dgm_share {
  _Alignas(128) atomic_int_fast64_t taken;
} dgm_share;

typedef struct dgm_team {
  int threads;
  dgm_share *shares;  /* [threads] */
  double saved;       /* The seconds that threads have lately gained over working alone. */
  double alone_until; /* On omp_get_wtime()'s clock. */
} dgm_team;

/* How many of the threads offered it pays to use on a problem of this size. */
int dgm_team_size(int threads, int64_t unknowns);

typedef struct dgm_task {
  void (*work)(void *data, int64_t first, int64_t end);
  void *data;
  int64_t items;
  int64_t item_values; /* The cost of an item, as the number of unknowns in it. */
  bool backwards;      /* Each thread starts at the end of its share. */
} dgm_task;

/* Does every item once, with denormal numbers flushed to zero. A thread has the same share in all
 * tasks of a size, and then helps the others, so no result may depend on who does what. */
void dgm_team_run(dgm_team *team, const dgm_task *task);

/* Likewise, but each thread does exactly its share: memory lands near whoever touches it first. */
void dgm_team_place(const dgm_team *team, const dgm_task *task);

#endif
