// What a worker's process does with one case: generates it, judges it, and counts or reports it.
#ifndef HARNESS_WORKER_RUN_CASE_H
#define HARNESS_WORKER_RUN_CASE_H

#include "harness/worker/feedback.h"
#include "harness/worker/worker.h"

typedef struct {
  const Worker *worker;
  Desk *desk;
  int socket;
  Generator *generator;
  Judge *judge;
  Feedback feedback;
  Outcome outcome;
  const char *notice; // why an `ok` case was not compared with the baseline tool; else empty
} Workbench;

// Waits for an engine's input, if there is an engine. False when the worker should end.
bool workbench_has_work(const Worker *worker);
// All of the following. False when the heap can no longer be trusted.
bool workbench_run_case(Workbench *bench, uint64_t number);

// The arm that the next cases go to. A fixed schedule has its own for each number instead.
size_t workbench_take_turn(const Worker *worker);
Generated workbench_begin_case(Workbench *bench, uint64_t number, size_t turn);
// Consumes the module.
void workbench_judge(Workbench *bench, const Generated *generated, bool explain);
void workbench_account(Workbench *bench);

#endif
