// What a worker's process does with one case: generates it, judges it, and counts or reports it.
#ifndef HARNESS_WORKER_RUN_CASE_H
#define HARNESS_WORKER_RUN_CASE_H

#include "harness/worker/feedback.h"
#include "harness/worker/worker.h"

typedef struct {
  const Worker *worker;
  WorkerShared *desk;
  int socket;
  Generator *generator;
  Judge *judge;
  Feedback feedback;
  Outcome outcome;
  const char *notice; // why an `ok` case was not compared with the baseline tool; else empty
} CaseRunner;

// Waits for an engine's input, if there is an engine. False when the worker should end.
bool case_runner_has_work(const Worker *worker);
// All of the following. False when the heap can no longer be trusted.
bool case_runner_run_case(CaseRunner *bench, uint64_t number);

// The arm that the next cases go to. A fixed schedule has its own for each number instead.
size_t case_runner_take_turn(const Worker *worker);
Generated case_runner_begin_case(CaseRunner *bench, uint64_t number, size_t turn);
// Consumes the module.
void case_runner_judge(CaseRunner *bench, const Generated *generated, bool explain);
void case_runner_account(CaseRunner *bench);

#endif
