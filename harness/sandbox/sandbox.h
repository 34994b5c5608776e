// Does jobs in a forked worker, so that the caller survives whatever a pass does.
// The caller's context is ready and has run no pass, which makes a new worker cheap and clean.
#ifndef HARNESS_SANDBOX_SANDBOX_H
#define HARNESS_SANDBOX_SANDBOX_H

#include "harness/compiler/opt_tool.h"
#include "harness/coverage/breakpoints.h"
#include "harness/sandbox/job.h"

typedef enum {
  SANDBOX_FRESH,      // a new worker for each job
  SANDBOX_PERSISTENT, // a worker serves until a pass fails; its death is retried in a new one
} SandboxMode;

typedef struct Sandbox Sandbox;

Sandbox *sandbox_create(MlirContext context, Limits limits, SandboxMode mode);
// Workers that start from now on enter the blocks, which must outlive the sandbox.
void sandbox_cover(Sandbox *sandbox, Breakpoints *blocks);
// Workers that start from now on run passes in this tool, or with null in the linked MLIR, and not
// in the compiler that was chosen when the sandbox was created.
void sandbox_use_tool(Sandbox *sandbox, const OptTool *tool);
// From now on a crash in a pass stands without a second try, even in a worker that did other jobs.
// For a caller that checks its final result in a fresh worker.
void sandbox_trust_crashes(Sandbox *sandbox);
// Abandons a job in progress.
void sandbox_destroy(Sandbox *sandbox);

// Breakpoints until the reply is complete.
void sandbox_run(Sandbox *sandbox, const Job *job, Reply *reply);
// The same in a worker of its own, which runs the passes in this tool.
void sandbox_run_in(Sandbox *sandbox, const OptTool *tool, const Job *job, Reply *reply);

// The same without blocking: submit, then collect whenever the descriptor is readable, until that
// returns true. One job at a time. The descriptor may change with each call, and is -1 when idle.
void sandbox_submit(Sandbox *sandbox, const Job *job);
int sandbox_descriptor(const Sandbox *sandbox);
bool sandbox_collect(Sandbox *sandbox, Reply *reply);

#endif
