// A worker's loop under --opt: it claims many cases at once, so that they share the tool's starts.
#ifndef HARNESS_WORKER_RUN_BATCH_H
#define HARNESS_WORKER_RUN_BATCH_H

#include "harness/worker/run_case.h"

_Noreturn void claims_work(CaseRunner *bench);

#endif
