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
  uint64_t section;      // of a file's case: see suite_section; 0 in a baseline before format 3
  const char *signature; // the cheap one; null in a baseline
  unsigned sightings;
  bool sometimes; // it has also been seen to pass
  // Only of a run's:
  unsigned since;       // as in a Judgement
  bool is_inputs_fault; // of a file's case that is not judged: whatever the passes do
  Verdict second;       // what the second compiler makes of it, if there is one
} Failure;

typedef struct {
  const char *name;     // for a shipped one, "corpus/..."
  const char *sections; // their hashes in hexadecimal, each after a space
} GateFile;

// A zeroed one is empty and ready.
typedef struct {
  uint64_t format; // of the baseline that it was read from
  const char *compiler;
  const char *options;         // those that decide the cases and their verdicts
  const char *limits;          // as options; may be null
  uint64_t generators, oracle; // their versions
  uint64_t programs;           // a hash of the generators' output
  bool is_shipped;             // the files are those of the shipped corpus
  LIST(GateFile) files;        // before format 3, only shipped ones
  uint64_t contents;           // the sum of their sections' hashes
  uint64_t cases, judged;
  LIST(Failure) failures;
  Map indices, sections;
  Arena arena;
} GateResults;

// Copies the name.
void gate_results_add_file(GateResults *results, const char *name);
// To the last file.
void gate_results_add_section(GateResults *results, uint64_t section);
// Copies its strings. A case that is there already gets one more sighting.
void gate_results_add(GateResults *results, Failure failure);
// The same case, whatever its verdict; or null.
const Failure *gate_results_find(const GateResults *results, const Failure *failure);
// By pass, verdict and case.
void gate_results_sort(GateResults *results);
bool gate_results_has_intermittent(const GateResults *results, const char *pass);
void gate_results_free(GateResults *results);

#endif
