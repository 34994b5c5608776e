// Lowers a closed module with the stock tools and runs it.
#ifndef HARNESS_NATIVE_EXECUTE_H
#define HARNESS_NATIVE_EXECUTE_H

#include "harness/process/run_program.h"

typedef struct {
  bool is_fir, big_endian;
  bool drops_nuw; // from addresses: the lowering claims it even for a negative stride
} Route;

typedef enum {
  STAGE_LOWER,
  STAGE_TRANSLATE, // to LLVM IR, which is verified
  STAGE_FOLD,      // big-endian modules only
  STAGE_COMPILE,
  STAGE_RUN,
} Stage;

// Returns the stage that `run` is the outcome of. At STAGE_RUN its errors are the driver's lines,
// and its output is what the program itself printed.
Stage execute_closed(const Text *module, Route route, unsigned cpu_seconds, ProgramRun *run);
// Only its first two stages, for any module. Returns the one that fails, or else STAGE_FOLD.
Stage execute_translate(const Text *module, Route route, ProgramRun *run);
// Whether the stock lowering runs this pass or its patterns, and so has its faults.
bool execute_runs_pass(const char *pass);
// execute_closed as a shell pipeline that reads standard input. Requires a little-endian route.
// With the text of the programs that it is for, it leaves out what those seem not to need. LLVM's
// optimizer may bring poison and UB to light.
void execute_put_command(Route route, const char *programs, bool optimized, Text *out);

#endif
