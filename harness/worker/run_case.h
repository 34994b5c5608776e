// What a worker's process does with its cases: generates them, judges them, and counts or reports
// them.
#ifndef HARNESS_WORKER_RUN_CASE_H
#define HARNESS_WORKER_RUN_CASE_H

#include "harness/worker/worker.h"

typedef struct CaseRunner CaseRunner;

// Lasts as long as the process. Reports go to the socket.
CaseRunner *case_runner_create(const Worker *worker, int socket);
// Runs the open cases of the worker's range. False when the heap can no longer be trusted.
bool case_runner_run_range(CaseRunner *runner);

#endif
