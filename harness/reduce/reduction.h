// Shrinks one failure: cuts its pipeline to the guilty pass, then its program, then names it.
// Candidates run in forked workers, so the caller's context must have run no pass.
#ifndef HARNESS_REDUCE_REDUCTION_H
#define HARNESS_REDUCE_REDUCTION_H

#include "harness/sandbox/job.h"
#include "triage/store/store.h"

#include <signal.h>

typedef struct {
  size_t ops, best_ops;   // of the input, and of the smallest so far
  uint64_t candidates;    // tried so far
  const char *best;       // that smallest, under its pipeline line
  const Outcome *failure; // of the input; all zero with a script
} ReductionProgress;

// Everything is borrowed.
typedef struct {
  MlirContext context;
  // Without a function, the first that fails. With a recipe, its choices are shrunk first.
  Case input;
  const char *script;  // null, or a program that takes a file and exits 0 when it is interesting
  bool is_entry_named; // by the user, who then wants no failure of another function
  // May be null. What else a case is good for, as a set of bits: the result keeps those of the
  // input. Slow, so it is asked about candidates only once a result has lost one.
  unsigned (*merits)(MlirContext context, const Case *input, Verdict verdict, unsigned wanted);
  bool wants_suspects;   // and the output
  bool wants_own_syntax; // the compiler's; a stored case has the linked MLIR's, which every build
                         // can be sent
  unsigned jobs;
  double seconds;                     // 0 for no limit; past it, the best so far is the result
  const volatile sig_atomic_t *abort; // may be null; likewise once it is set
  void (*on_progress)(void *listener, const ReductionProgress *progress); // may be null
  void *listener;
} ReductionRequest;

typedef enum {
  REDUCTION_DONE,
  REDUCTION_CUT_SHORT,   // the result fails in the same way, but may not be the smallest
  REDUCTION_NOT_FAILING, // the input does not fail; `error` says what it does
  REDUCTION_BAD_INPUT,   // `error` says why
} ReductionStatus;

typedef struct {
  ReductionStatus status;
  Text error;
  Text ir;         // under its pipeline line
  Text pipeline;   // as mlir-opt takes it
  Outcome outcome; // of `ir`, with its line numbers; not set with a script
  Text signature;  // the same for failures of one cause, as far as the reduced case shows it
  Text title;
  Text suspects; // see triage/store/suspects.h
  Text output;   // what the passes make of `ir`; empty when they fail
  size_t ops_before, ops;
  uint64_t candidates;
} Reduction;

// Gives the same result for the same request, whatever the number of jobs.
Reduction reduction_run(const ReductionRequest *request);
// The same in a fork, which is killed a moment after the time is up or `abort` is set, wherever it
// then is. The result may then lack a signature, and even a verdict.
Reduction reduction_run_on_time(const ReductionRequest *request);
void reduction_free(Reduction *reduction);
void reduction_put(const Reduction *reduction, Message *message);
// Overwrites a zeroed or used one.
void reduction_get(Reduction *reduction, Message *message);
// As the store takes them. Both borrow.
CaseForm reduction_form(const Reduction *reduction);
BugName reduction_name(const Reduction *reduction);

#endif
