// The workers of a campaign or a gate, one for each of the plan's jobs. With a second compiler, a
// finding is heard of only once that has judged its case too.
#ifndef HARNESS_WORKER_POOL_H
#define HARNESS_WORKER_POOL_H

#include "harness/worker/second_queue.h"

typedef struct {
  const Schedule *schedule;
  PoolShared *shared;
  Worker *workers;
  unsigned count;
  SecondQueue second;
} Pool;

// The schedule must outlive it.
Pool pool_create(MlirContext context, const Schedule *schedule);
// These two abandon the workers' cases in progress.
void pool_kill(Pool *pool);
void pool_destroy(Pool *pool);
static inline size_t pool_polled_count(const Plan *plan) {
  return 2 * (size_t)plan->jobs;
}
// Starts the workers that are missing, and fills that many entries; while paused, with no worker to
// wait for. False when all have ended and no case is left.
bool pool_resume(Pool *pool, bool is_paused, struct pollfd *polled);
// Call after a poll. `hear` takes over each report.
void pool_collect(Pool *pool, const struct pollfd *polled, ReportListener *hear, void *owner);
// Of the cases that did not fail.
uint64_t pool_count_verdict(const Pool *pool, Verdict verdict);
uint64_t pool_count_changed(const Pool *pool);
uint64_t pool_count_invalid(const Pool *pool);
ProofCounts pool_count_proofs(const Pool *pool);

#endif
