// Which of a gate's cases fail: what a run finds, and what a baseline holds.
#ifndef HARNESS_GATE_RESULTS_H
#define HARNESS_GATE_RESULTS_H

#include "oracle/program/verdict.h"
#include "support/arena.h"
#include "support/folder.h"
#include "support/list.h"
#include "support/map.h"

typedef struct {
  const char *name; // of a file's case, such as "a.mlir:12 @f"; null for a generated one
  uint64_t number;  // of a generated case in the schedule, or of a file among the gate's
  const char *pass;
  Verdict verdict;
  const char *signature; // the cheap one; null in a baseline
  unsigned sightings;
  bool sometimes; // it has also been seen to pass
} Failure;

// A zeroed one is empty and ready.
typedef struct {
  uint64_t format; // of the baseline that it was read from
  const char *compiler;
  const char *options; // those that decide the cases and their verdicts
  uint64_t programs;   // a hash of the generators' output
  Paths shipped;       // the files of the shipped corpus that were run, as "corpus/..."
  uint64_t cases, judged;
  LIST(Failure) failures;
  Map indices;
  Arena arena;
} GateResults;

// Copies its strings. A case that is there already gets one more sighting.
void gate_results_add(GateResults *census, Failure failure);
// The same case, whatever its verdict; or null.
const Failure *gate_results_find(const GateResults *census, const Failure *failure);
// By pass, verdict and case.
void gate_results_sort(GateResults *census);
bool gate_results_has_intermittent(const GateResults *census, const char *pass);
void gate_results_free(GateResults *census);

#endif
