// A campaign's worker: takes case numbers, generates and judges, and counts in shared memory.
// Its supervisor hears from it only about a case that is not `ok`.
#ifndef HARNESS_WORKER_H
#define HARNESS_WORKER_H

#include "harness/autopsy.h"
#include "harness/schedule.h"
#include "support/process.h"

#include <stdatomic.h>

// Shared by all workers.
typedef struct {
  _Atomic uint64_t next_case;
  atomic_bool stop;
} Board;

// Shared by the supervisor and one worker after another.
typedef struct {
  Watch watch;
  volatile bool in_case; // the case in hand is not yet counted or reported
  volatile uint64_t number, weight;
  // Findings are not among these: they are counted once they are believed.
  _Atomic uint64_t verdicts[VERDICT_COUNT], changed;
} Desk;

// A case that failed, or was not judged.
typedef struct {
  uint64_t number;
  uint64_t weight; // the choices that it took, which grow with its size
  Verdict verdict;
  bool changed;
  Text key; // owned; a failure's signature as the worker saw it, or why it was not judged
} Incident;

typedef struct {
  MlirContext context;
  const Schedule *schedule;
  Board *board;
  Desk *desk; // owned
  Process process;
} Worker;

Worker worker_create(MlirContext context, const Schedule *schedule, Board *board);
// Abandons a case in progress.
void worker_destroy(Worker *worker);
// Forks the process, which ends when the cases do, when it is told to, or to be replaced.
void worker_start(Worker *worker);
// Call when the process's socket is readable. Reaps the process if it has ended. True when there is
// an incident, which may be that end.
bool worker_collect(Worker *worker, Autopsy *autopsy, Incident *incident);

#endif
