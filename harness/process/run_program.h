// LLVM's own tools, run without a shell, with limits, and on anonymous files that leave no trace.
#ifndef HARNESS_PROCESS_RUN_PROGRAM_H
#define HARNESS_PROCESS_RUN_PROGRAM_H

#include "harness/process/spawn.h"
#include "support/text.h"

typedef enum {
  STOCK_DONE,
  STOCK_FAILED,    // a status other than 0
  STOCK_DIED,      // by a signal
  STOCK_TIMED_OUT, // or past another limit
  STOCK_MISSING,
} StockEnd;

// Reusable: a zeroed one is ready.
typedef struct {
  const char *tool;
  StockEnd end;
  int code; // the status or the signal
  Overran overran;
  double cpu_seconds;
  Text output, errors;
} StockRun;

// `words` ends with a null. The tool is looked for among the linked LLVM's, then on PATH.
// The input may be the run's own last output.
bool stock_run(const char *const *words, const Text *input, unsigned cpu_seconds, StockRun *run);
bool stock_run_within(const char *const *words, const Text *input, KeeperLimits limits,
                      StockRun *run);
// "mlir-opt dies with signal 11", then the first error that it printed.
void stock_describe(const StockRun *run, Text *out);
// "fir-opt" or "mlir-opt".
const char *stock_opt_for(const Text *source, const char *pipeline);
bool stock_has_crashed(const StockRun *run);
// Whether such a tool failed because it has no pass of that name.
bool stock_lacks_pass(const StockRun *run);
// Likewise, or because of a pass's options or place.
bool stock_refuses_pipeline(const StockRun *run);
void stock_free(StockRun *run);

#endif
