#include "cpu/team.h"

#include <omp.h>

#include "core/base/numbers.h"

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

enum {
  LEAST_SHARE = 8192,     /* Unknowns that take longer than a fork and a join. */
  PIECE_VALUES = 1 << 16, /* Unknowns that a thread takes at a time. */
};

/* Fields that decay, and the far tail of any wave, pass through the denormal numbers, which many
 * processors handle a hundred times more slowly. */
#if defined(__x86_64__)
enum { FLUSH_DENORMALS = 0x8040 };
static uint64_t get_mode(void) { return _mm_getcsr(); }
static void set_mode(uint64_t mode) { _mm_setcsr((unsigned)mode); }
#elif defined(__aarch64__)
enum { FLUSH_DENORMALS = 1 << 24 };
static uint64_t get_mode(void) {
  uint64_t mode;
  __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}
static void set_mode(uint64_t mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#else
enum { FLUSH_DENORMALS = 0 };
static uint64_t get_mode(void) { return 0; }
static void set_mode(uint64_t mode) { (void)mode; }
#endif

static void work_on(const dgm_task *task, int64_t first, int64_t end) {
  const uint64_t mode = get_mode();
  set_mode(mode | FLUSH_DENORMALS);
  task->work(task->data, first, end);
  set_mode(mode);
}

int dgm_team_size(int threads, int64_t unknowns) {
  return (int)dgm_max(1, dgm_min(threads, unknowns / LEAST_SHARE));
}

/* All or one, since OpenMP ends threads and allocates new ones whenever a team's size changes. */
static int threads_for(const dgm_team *team, const dgm_task *task) {
  return task->items * task->item_values < 2 * (int64_t)LEAST_SHARE ? 1 : team->threads;
}

static int64_t share_start(const dgm_task *task, int share, int shares) {
  return task->items * share / shares;
}

/* Returns the number of items done. */
static int64_t drain_share(dgm_team *team, const dgm_task *task, int share, int shares) {
  const int64_t first = share_start(task, share, shares),
                end = share_start(task, share + 1, shares);
  const int64_t piece = dgm_max(1, PIECE_VALUES / task->item_values);
  atomic_int_fast64_t *taken = &team->shares[share].taken;
  int64_t done = 0;
  while (atomic_load_explicit(taken, memory_order_relaxed) < end - first) {
    const int64_t skip = atomic_fetch_add_explicit(taken, piece, memory_order_relaxed);
    const int64_t count = dgm_min(piece, end - first - skip);
    if (count <= 0) break;
    const int64_t start = task->backwards ? end - skip - count : first + skip;
    work_on(task, start, start + count);
    done += count;
  }
  return done;
}

/* Returns the seconds that the fastest thread would have needed for the whole task. */
static double run_together(dgm_team *team, const dgm_task *task, int threads) {
  for (int share = 0; share < threads; share++)
    atomic_store_explicit(&team->shares[share].taken, 0, memory_order_relaxed);
  double alone = INFINITY;
#pragma omp parallel num_threads(threads) reduction(min : alone)
  {
    const double start = omp_get_wtime();
    int64_t done = 0;
    for (int i = 0; i < threads; i++)
      done += drain_share(team, task, (omp_get_thread_num() + i) % threads, threads);
    if (done > 0) alone = (omp_get_wtime() - start) * (double)task->items / (double)done;
  }
  return alone;
}

/* When other programs hold the cores, each join waits for a thread's next time slice, which can be
 * a thousand times the work. So a team that has lost time leaves the work to the caller for a
 * multiple of that loss. Its recent gains count, lest one hiccup stop a team that pays, and so does
 * an allowance for waking the threads. */
static void keep_account(dgm_team *team, double gain, double now) {
  const double most_saved = 0.05, allowance = 0.005, patience = 20, longest_pause = 1;
  team->saved = fmin(team->saved + gain, most_saved);
  if (team->saved > -allowance) return;
  team->alone_until = now + fmin(-patience * team->saved, longest_pause);
  team->saved = 0;
}

void dgm_team_run(dgm_team *team, const dgm_task *task) {
  const int threads = threads_for(team, task);
  const double start = threads > 1 ? omp_get_wtime() : 0;
  if (threads == 1 || start < team->alone_until) {
    work_on(task, 0, task->items);
    return;
  }
  const double alone = run_together(team, task, threads), now = omp_get_wtime();
  keep_account(team, alone - (now - start), now);
}

void dgm_team_place(const dgm_team *team, const dgm_task *task) {
  const int threads = threads_for(team, task);
#pragma omp parallel for num_threads(threads) schedule(static, 1)
  for (int share = 0; share < threads; share++)
    work_on(task, share_start(task, share, threads), share_start(task, share + 1, threads));
}
