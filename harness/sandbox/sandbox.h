// Does jobs in a forked worker, so that the caller survives whatever a pass does.
// The caller's context is ready and has run no pass, which makes a new worker cheap and clean.
#ifndef HARNESS_SANDBOX_SANDBOX_H
#define HARNESS_SANDBOX_SANDBOX_H

#include "harness/coverage/breakpoints.h"
#include "harness/sandbox/job.h"

typedef enum {
  SANDBOX_FRESH,      // a new worker for each job
  SANDBOX_PERSISTENT, // a worker serves until a pass fails; its death is retried in a new one
} SandboxMode;

typedef struct Sandbox Sandbox;

Sandbox *sandbox_create(MlirContext context, SandboxMode mode);
// Workers that start from now on enter the blocks, which must outlive the sandbox.
void sandbox_cover(Sandbox *sandbox, Breakpoints *blocks);
// From now on a crash in a pass stands without a second try, even in a worker that did other jobs.
// For a caller that checks its final result in a fresh worker.
void sandbox_trust_crashes(Sandbox *sandbox);
// Abandons a job in progress.
void sandbox_destroy(Sandbox *sandbox);

// Blocks until the reply is complete. Any heap but 0 takes a new worker: see heap_shuffle.h.
void sandbox_judge(Sandbox *sandbox, const Case *input, unsigned heap, Reply *reply);
// The same without the oracle: see JOB_TRANSFORM.
void sandbox_transform(Sandbox *sandbox, const Case *input, Reply *reply);

// The same without blocking: submit, then collect whenever the descriptor is readable, until that
// returns true. One job at a time. The descriptor may change with each call, and is -1 when idle.
// For a case with `jobs`, a call that returns false may leave a partial reply.
void sandbox_submit(Sandbox *sandbox, JobKind kind, const Case *input);
int sandbox_descriptor(const Sandbox *sandbox);
bool sandbox_collect(Sandbox *sandbox, Reply *reply);

#endif
