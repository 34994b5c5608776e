// A tool like mlir-opt that the user names, run on text with limits and without a shell.
#ifndef HARNESS_COMPILER_OPT_TOOL_H
#define HARNESS_COMPILER_OPT_TOOL_H

#include "harness/process/run_program.h"
#include "harness/process/watchdog.h"

// Everything is borrowed.
typedef struct {
  const char *path;
  const char *const *arguments; // come before all others
  size_t argument_count;
  double start_seconds; // the CPU time of a run that does nothing; 0 when unknown
} Tool;

// Returns the name to run it by, which lasts as long as the process. A path is taken as it is; a
// bare name is looked for among the linked LLVM's tools, then on PATH. A missing tool is the user's
// mistake.
const char *tool_find_or_die(const char *name);
// Ends the process unless the tool takes its arguments and gives an empty module back.
void tool_greet_or_die(Tool *tool, Limits limits);

// The compiler under test, for this process and those that it forks; null for the linked MLIR.
const Tool *tool_chosen(void);
void tool_choose(const Tool *tool);

// Gives the tool the source on standard input. `flags` ends with a null, and may be null. On true
// the run's output is the transformed IR; on false stock_describe says why there is none.
// The limits are for the passes: the tool gets more, to start and to read.
bool tool_run(const Tool *tool, const char *pipeline, const char *const *flags, const Text *source,
              Limits limits, StockRun *run);
// Null when the tool can build the pipeline, else why not. Answers are kept for the process's life.
const char *tool_refusal(const Tool *tool, const char *pipeline);
// Appends the tool and its arguments, quoted for a shell.
void tool_put_command(const Tool *tool, Text *out);
// Appends that, and the version that the tool gives.
void tool_put_version(const Tool *tool, Text *out);

#endif
