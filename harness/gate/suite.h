// A gate's cases: files, and a fixed range of generated programs.
#ifndef HARNESS_GATE_SUITE_H
#define HARNESS_GATE_SUITE_H

#include "harness/gate/roots.h"
#include "harness/input/ir_file.h"
#include "harness/sandbox/job.h"
#include "harness/worker/schedule.h"
#include "support/folder.h"

// Everything is borrowed.
typedef struct {
  Plan plan; // 0 cases for the default
  JudgeOptions for_files;
  const Root *roots; // none for the shipped corpus
  size_t root_count;
  const char *passes;   // the name of the set, unless it is the default
  const char *baseline; // its path; may be null
  bool json;
} GateRequest;

#define GATE_SEED 1
#define GATE_CASES 70000 // for the linked MLIR; a slower compiler gets fewer

// Must not move once it is open.
typedef struct {
  MlirContext context;
  const GateRequest *request;
  Plan plan;
  Schedule schedule;
  LIST(Root) files;
  bool is_shipped; // the files are those of the shipped corpus
  Arena arena;
} Suite;

// A mistake ends the process.
void suite_open(Suite *suite, MlirContext context, const GateRequest *request);
void suite_close(Suite *suite);
// Fills in what a baseline must share with the suite, and the compiler.
void suite_describe(Suite *suite, GateResults *results);
// Leaves out the shipped files that the baseline at `path` never saw, since it cannot tell whether
// they failed before. Requires the shipped corpus, and the suite's description in `today`.
void suite_narrow(Suite *suite, const GateResults *today, const GateResults *baseline,
                  const char *path);
Recipe suite_recipe(const Suite *suite, uint64_t number);
// The index of the section that an outcome of the file is of, and its pipeline.
size_t suite_locate(const Suite *suite, const IrFile *file, const Outcome *outcome,
                    const char **pipeline);
// A hash of a section's code and the pipeline. Comments and white space do not count.
uint64_t suite_section(const IrFile *file, size_t index, const char *pipeline);
// Judges every function of a file in fresh workers.
void suite_judge_file(const Suite *suite, size_t index, Limits limits, Reply *reply);
// The name of one outcome's case, in the suite's arena.
const char *suite_case_name(Suite *suite, size_t index, const Outcome *outcome);

#endif
