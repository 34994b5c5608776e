#include "harness/worker/pool.h"

static size_t shared_size(const Schedule *schedule) {
  return sizeof(PoolShared) + schedule->arms.count * sizeof(ArmEffort);
}

Pool pool_create(MlirContext context, const Schedule *schedule) {
  Pool pool = {.schedule = schedule,
               .shared = shared_alloc(shared_size(schedule)),
               .workers = xcalloc(schedule->plan->jobs, sizeof(Worker)),
               .count = schedule->plan->jobs};
  for (size_t i = 0; i < schedule->arms.count; i++)
    pool.shared->arms[i].share = schedule->arms.items[i].share;
  for (unsigned i = 0; i < pool.count; i++)
    pool.workers[i] = (Worker){.context = context,
                               .schedule = schedule,
                               .pool = pool.shared,
                               .shared = shared_alloc(sizeof(WorkerShared))};
  return pool;
}

void pool_kill(Pool *pool) {
  for (unsigned i = 0; i < pool->count; i++)
    process_kill(&pool->workers[i].process);
}

void pool_destroy(Pool *pool) {
  pool_kill(pool);
  for (unsigned i = 0; i < pool->count; i++)
    shared_free(pool->workers[i].shared, sizeof(WorkerShared));
  free(pool->workers);
  shared_free(pool->shared, shared_size(pool->schedule));
  crash_report_free(&pool->crashes);
}

bool pool_resume(Pool *pool, bool is_paused, struct pollfd *polled) {
  bool is_busy = false;
  for (unsigned i = 0; i < pool->count; i++) {
    Worker *worker = &pool->workers[i];
    polled[i] = is_paused ? (struct pollfd){.fd = -1} : worker_resume(worker);
    is_busy |= worker->process.pid || worker_has_cases(worker);
  }
  return is_busy;
}

void pool_collect(Pool *pool, const struct pollfd *polled,
                  void (*hear)(void *owner, CaseReport report), void *owner) {
  CaseReport report;
  for (unsigned i = 0; i < pool->count; i++)
    if (polled[i].revents && worker_collect(&pool->workers[i], &pool->crashes, &report))
      hear(owner, report);
}

uint64_t pool_count_verdict(const Pool *pool, Verdict verdict) {
  uint64_t count = 0;
  for (unsigned i = 0; i < pool->count; i++)
    count += pool->workers[i].shared->verdicts[verdict];
  return count;
}

uint64_t pool_count_changed(const Pool *pool) {
  uint64_t count = 0;
  for (unsigned i = 0; i < pool->count; i++)
    count += pool->workers[i].shared->changed;
  return count;
}

uint64_t pool_count_invalid(const Pool *pool) {
  uint64_t count = 0;
  for (unsigned i = 0; i < pool->count; i++)
    count += pool->workers[i].shared->invalid;
  return count;
}
