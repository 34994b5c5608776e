// LLVM's own tools, run without a shell, with limits, and on anonymous files that leave no trace.
#ifndef HARNESS_PROCESS_RUN_PROGRAM_H
#define HARNESS_PROCESS_RUN_PROGRAM_H

#include "harness/process/spawn.h"
#include "support/text.h"

typedef enum {
  PROGRAM_DONE,
  PROGRAM_FAILED,    // a status other than 0
  PROGRAM_DIED,      // by a signal
  PROGRAM_TIMED_OUT, // or past another limit
  PROGRAM_MISSING,
} ProgramEnd;

// Reusable: a zeroed one is ready.
typedef struct {
  const char *tool;
  ProgramEnd end;
  int code; // the status or the signal
  Exceeded exceeded;
  Text output, errors;
} ProgramRun;

// `words` ends with a null. The tool is looked for among the linked LLVM's, then on PATH.
// The input may be the run's own last output.
bool program_run(const char *const *words, const Text *input, unsigned cpu_seconds,
                 ProgramRun *run);
bool program_run_within(const char *const *words, const char *const *variables, const Text *input,
                        SpawnLimits limits, ProgramRun *run);
// For a caller that starts the program in another way. The first gives streams that hold the input,
// and opens those that are negative. The second fills in the run.
void program_streams_prepare(int streams[SPAWN_STREAMS], const Text *input);
bool program_run_finish(const int streams[SPAWN_STREAMS], const SpawnReport *report,
                        ProgramRun *run);
// "mlir-opt dies with signal 11", then the first error that it printed.
void program_run_describe(const ProgramRun *run, Text *out);
bool program_run_has_crashed(const ProgramRun *run);
// Whether such a tool failed because it has no pass of that name.
bool program_run_lacks_pass(const ProgramRun *run);
// Likewise, or because of a pass's options or place.
bool program_run_refuses_pipeline(const ProgramRun *run);
void program_run_free(ProgramRun *run);

#endif
