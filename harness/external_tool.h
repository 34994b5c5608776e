// A tool like mlir-opt that the user names, run on text with limits and without a shell.
#ifndef HARNESS_EXTERNAL_TOOL_H
#define HARNESS_EXTERNAL_TOOL_H

#include "harness/native/stock.h"
#include "harness/pipeline.h"

// Returns the name to run it by, which lasts as long as the process. A path is taken as it is; a
// bare name is looked for among the linked LLVM's tools, then on PATH. A missing tool is the user's
// mistake.
const char *external_tool_find_or_die(const char *name);
// Gives the tool the source on standard input. On true the run's output is the transformed IR; on
// false stock_describe says why there is none.
bool external_tool_run(const char *tool, const Pipeline *pipeline, const Text *source,
                       double cpu_seconds, StockRun *run);

#endif
