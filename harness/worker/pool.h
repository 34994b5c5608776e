// The workers of a campaign or a gate, one for each of the plan's jobs.
#ifndef HARNESS_WORKER_POOL_H
#define HARNESS_WORKER_POOL_H

#include "harness/worker/worker.h"

typedef struct {
  const Schedule *schedule;
  PoolShared *shared;
  Worker *workers;
  unsigned count;
  CrashReport crashes;
} Pool;

// The schedule must outlive it.
Pool pool_create(MlirContext context, const Schedule *schedule);
// These two abandon the cases in progress.
void pool_kill(Pool *pool);
void pool_destroy(Pool *pool);
// Starts the workers that are missing, and fills one entry for each; while paused, with none to
// wait for. False when all have ended and no case is left.
bool pool_resume(Pool *pool, bool is_paused, struct pollfd *polled);
// Call after a poll. `hear` takes over each report.
void pool_collect(Pool *pool, const struct pollfd *polled,
                  void (*hear)(void *owner, CaseReport report), void *owner);
// Of the cases that did not fail.
uint64_t pool_count_verdict(const Pool *pool, Verdict verdict);
uint64_t pool_count_changed(const Pool *pool);
uint64_t pool_count_invalid(const Pool *pool);

#endif
