#include "harness/worker/pool.h"

// Beyond so many findings for each job, the workers wait for the second compiler.
enum { SECOND_BACKLOG_LIMIT = 384 };

static size_t shared_size(const Schedule *schedule) {
  return sizeof(PoolShared) + schedule->arms.count * sizeof(ArmEffort);
}

static size_t sequels_size(const Schedule *schedule) {
  return (follow_up_suits(schedule->plan) ? schedule->arms.count * schedule->arms.count : 1) *
         sizeof(Sequel);
}

Pool pool_create(MlirContext context, const Schedule *schedule) {
  Pool pool = {.schedule = schedule,
               .shared = shared_alloc(shared_size(schedule)),
               .workers = xcalloc(schedule->plan->jobs, sizeof(Worker)),
               .count = schedule->plan->jobs,
               .second = {.context = context, .schedule = schedule}};
  pool.shared->sequels = shared_alloc(sequels_size(schedule));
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
  shared_free(pool->shared->sequels, sequels_size(pool->schedule));
  shared_free(pool->shared, shared_size(pool->schedule));
  second_queue_free(&pool->second);
}

bool pool_resume(Pool *pool, bool is_paused, struct pollfd *polled) {
  bool is_busy = false;
  is_paused |= !pool->shared->stop &&
               second_queue_backlog(&pool->second) >= SECOND_BACKLOG_LIMIT * (size_t)pool->count;
  for (unsigned i = 0; i < pool->count; i++) {
    Worker *worker = &pool->workers[i];
    polled[i] = is_paused ? (struct pollfd){.fd = -1} : worker_resume(worker);
    is_busy |= worker->process.pid || worker_has_cases(worker);
  }
  second_queue_resume(&pool->second, !is_busy || is_paused, polled + pool->count);
  return is_busy || second_queue_backlog(&pool->second);
}

void pool_collect(Pool *pool, const struct pollfd *polled, ReportListener *hear, void *owner) {
  CaseReport report;
  for (unsigned i = 0; i < pool->count; i++) {
    if (!polled[i].revents || !worker_collect(&pool->workers[i], &report))
      continue;
    if (pool->schedule->plan->options.second && verdict_is_finding(report.verdict))
      second_queue_add(&pool->second, report);
    else
      hear(owner, report);
  }
  second_queue_collect(&pool->second, polled + pool->count, hear, owner);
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

ProofCounts pool_count_proofs(const Pool *pool) {
  ProofCounts counts = {0};
  for (unsigned i = 0; i < pool->count; i++) {
    const WorkerShared *shared = pool->workers[i].shared;
    for (size_t kind = 0; kind < COUNT_OF(counts.kinds); kind++)
      counts.kinds[kind] += shared->proofs[kind];
    counts.refuted += shared->refuted;
    counts.not_replayed += shared->not_replayed;
  }
  return counts;
}

uint64_t pool_count_invalid(const Pool *pool) {
  uint64_t count = 0;
  for (unsigned i = 0; i < pool->count; i++)
    count += pool->workers[i].shared->invalid;
  return count;
}
