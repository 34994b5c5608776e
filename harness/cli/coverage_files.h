// Runs the passes on files and folders, for the sake of the blocks that they reach.
#ifndef HARNESS_CLI_COVERAGE_FILES_H
#define HARNESS_CLI_COVERAGE_FILES_H

#include "harness/cli/options.h"
#include "harness/coverage/breakpoints.h"

// Takes the options' operands. What the passes get wrong is counted, and leaves the status clean.
ExitStatus coverage_files_run(MlirContext context, Breakpoints *blocks, const Options *options);

#endif
