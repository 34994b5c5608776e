// What counts as the same failure while a case shrinks.
#ifndef HARNESS_REDUCE_SAME_FAILURE_H
#define HARNESS_REDUCE_SAME_FAILURE_H

#include "harness/sandbox/job.h"
#include "support/map.h"

// Ready once `wanted` is set.
typedef struct {
  Outcome wanted;
  bool is_unsteady;     // the wanted failure varies with the heap, as a use after free does
  uint64_t last_steady; // the hash of the last program in which it did not
  int lead;             // of the candidates that failed alike, over those that crashed otherwise
  Map unsteady;         // hashes of other symptoms that vary so
  Map steady;           // and of those that did not, with how often
} SameFailure;

// How to run a program again, in workers of its own.
typedef struct {
  MlirContext context;
  Case input;
} Rerun;

void same_failure_free(SameFailure *same);
// The first of the reply's outcomes that is like the wanted one, or null.
Outcome *same_failure_find(const SameFailure *same, const Reply *reply);
// Takes note of a candidate's reply. A use after free shows in another way with each edit. So once
// other symptoms outnumber the wanted one, each of them becomes a like one if it varies with the
// heap, as long as the failure of `best` does too.
void same_failure_widen(SameFailure *same, const Rerun *rerun, const Text *best,
                        const Text *candidate, const Reply *reply);
// The reply's failure if it is a crash or invalid IR in the wanted pass; else null.
Outcome *same_failure_find_any_crash(const SameFailure *same, const Reply *reply);

#endif
