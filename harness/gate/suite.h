// A gate's cases: files, and a fixed range of generated programs.
#ifndef HARNESS_GATE_SUITE_H
#define HARNESS_GATE_SUITE_H

#include "harness/gate/results.h"
#include "harness/sandbox/job.h"
#include "harness/worker/schedule.h"
#include "support/folder.h"

// Everything is borrowed.
typedef struct {
  Plan plan; // 0 cases for the default
  JudgeOptions for_files;
  char *const *paths; // none for the shipped corpus
  size_t path_count;
  const char *passes;   // the name of the set, unless it is the default
  const char *baseline; // its path; may be null
  bool json;
} GateRequest;

// Must not move once it is open.
typedef struct {
  MlirContext context;
  const GateRequest *request;
  Plan plan;
  Schedule schedule;
  Paths paths;
  const char *own_corpus; // the shipped one, if the paths are from there; else null
  Arena arena;
} Suite;

// A mistake ends the process.
void suite_open(Suite *suite, MlirContext context, const GateRequest *request);
void suite_close(Suite *suite);
// Fills in what a baseline must share with the suite, and the compiler.
void suite_describe(Suite *suite, GateResults *census);
// Leaves out the shipped files that the baseline at `path` never saw, since it cannot tell whether
// they failed before. Requires the shipped corpus, and the suite's description in `today`.
void suite_narrow(Suite *suite, const GateResults *today, const GateResults *baseline,
                  const char *path);
Recipe suite_recipe(const Suite *suite, uint64_t number);
// A file as a baseline names it: the shipped ones wherever they are installed.
const char *suite_file_name(Suite *suite, size_t index);
// Judges every function of a file in fresh workers.
void suite_judge_file(const Suite *suite, size_t index, Limits limits, Reply *reply);
// The name of one outcome's case, in the suite's arena.
const char *suite_case_name(Suite *suite, size_t index, const Outcome *outcome);

#endif
