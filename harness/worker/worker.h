// A campaign's worker: takes case numbers, generates and judges, and counts in shared memory.
// Its supervisor hears from it only about a case that is not `ok`.
#ifndef HARNESS_WORKER_WORKER_H
#define HARNESS_WORKER_WORKER_H

#include "harness/process/watchdog.h"
#include "harness/worker/balance.h"
#include "harness/worker/follow_up.h"
#include "harness/worker/mailbox.h"
#include "harness/worker/schedule.h"
#include "support/process.h"
#include "triage/group/makeup.h"

#include <poll.h>
#include <stdatomic.h>

// Shared by all workers.
typedef struct {
  _Atomic uint64_t next_case;
  atomic_bool stop;
  Sequel *sequels;  // shared too: for each arm's programs, a row with an item for each arm
  ArmEffort arms[]; // one for each of the schedule's
} PoolShared;

// One case, and all that it takes to make it again.
typedef struct {
  uint64_t number; // the worker's count of the case, which in a fixed schedule decides it
  size_t arm;
  Recipe recipe;
  FeatureSet features; // those that it got
  bool is_control;     // no advice touched it, and its arm counted its features
} CaseOrigin;

// The cases that a worker has taken, so that its compiler may run them together.
enum { RANGE_LIMIT = 1024 };
typedef struct {
  uint64_t first;
  size_t count;
  volatile bool is_open[RANGE_LIMIT]; // should the worker die, the next one takes these up
} CaseRange;

// Shared by the supervisor and one worker after another.
typedef struct {
  Watchdog watch;
  volatile bool started; // the present worker has come to its first case
  volatile bool in_case; // the case in hand is not yet counted or reported
  CaseOrigin origin;
  CaseRange range;
  // Since when the origin's arm has had this shared; 0 at first. It outlasts a worker, so an arm
  // pays for its crashes and hangs, and for the next worker's start.
  double since;
  double born;                          // when its first worker began
  double guided_seconds;                // spent on the engine's inputs
  bool is_guided;                       // this turn is for those
  double follow_up_seconds;             // which no arm pays for
  double missed_seconds, proof_seconds; // spent on cases that sought missed promotions, or proofs
  // Findings are not among these: they are counted once they are believed.
  _Atomic uint64_t verdicts[VERDICT_COUNT], changed;
  _Atomic uint64_t invalid; // mutants that were dropped, and are no cases
  _Atomic uint64_t proofs[PROOF_FULL + 1], refuted, not_replayed; // as in ProofCounts
} WorkerShared;

// A case that failed, was not judged, or is `ok` but was not compared with the second compiler.
typedef struct {
  CaseOrigin origin;
  Verdict verdict;
  bool changed;
  unsigned since;             // as in a Judgement
  Verdict second;             // of a finding, on the second compiler if there is one
  bool is_retried;            // there
  Makeup makeup;              // of a miscompile's program
  char pass[WATCH_NAME_SIZE]; // that failed; may be empty
  Text key;     // owned; a failure's signature as the worker saw it, or why it was not judged
  Text choices; // owned; what the origin's recipe borrows, if an engine gave it
} CaseReport;

void case_report_free(CaseReport *report);

typedef struct {
  MlirContext context;
  const Schedule *schedule;
  PoolShared *pool;
  WorkerShared *shared; // owned
  Mailbox *mailbox;     // borrowed; null unless an engine gives the inputs
  Process process;
} Worker;

// Whether cases that it took are still to be done.
bool worker_has_open_cases(const Worker *worker);
// Whether any case is left for it, and it has not been told to stop.
bool worker_has_cases(const Worker *worker);
// Forks the process, unless it runs or has no cases. It ends when the cases do, when it is told to,
// or to be replaced. Returns what to poll, with a negative descriptor when there is no process.
struct pollfd worker_resume(Worker *worker);
// Call when the process's socket is readable. Reaps the process if it has ended. True when there is
// a report, which may be that end.
bool worker_collect(Worker *worker, CaseReport *report);

#endif
