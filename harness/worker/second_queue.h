// Runs the workers' findings on the second compiler, many at a time, in processes of its own.
#ifndef HARNESS_WORKER_SECOND_QUEUE_H
#define HARNESS_WORKER_SECOND_QUEUE_H

#include "harness/worker/worker.h"

typedef LIST(CaseReport) CaseReports;
// Takes over the report.
typedef void ReportListener(void *owner, CaseReport report);

typedef struct {
  Process process;
  CaseReports batch;
  size_t answered;
} SecondLane;

// Ready once the context and the schedule are set.
typedef struct {
  MlirContext context;
  const Schedule *schedule;
  CaseReports waiting;
  double last_start;
  SecondLane *lanes; // owned; one for each of the plan's jobs
} SecondQueue;

// Takes over the report.
void second_queue_add(SecondQueue *queue, CaseReport report);
size_t second_queue_backlog(const SecondQueue *queue);
// Starts the batches that are due, and fills one entry for each of the plan's jobs.
void second_queue_resume(SecondQueue *queue, bool is_last, struct pollfd *polled);
// Call after a poll. Each report that is heard has its `second`.
void second_queue_collect(SecondQueue *queue, const struct pollfd *polled, ReportListener *hear,
                          void *owner);
// Drops the reports that have no answer yet.
void second_queue_free(SecondQueue *queue);

#endif
