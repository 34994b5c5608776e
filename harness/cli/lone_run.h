// What `run` and `deps` share: one function, on one input.
#ifndef HARNESS_CLI_LONE_RUN_H
#define HARNESS_CLI_LONE_RUN_H

#include "harness/cli/options.h"

// The function to run. A wrong --entry or --arg ends the process.
const char *lone_run_entry_or_die(Oracle *oracle, const Program *program, const Options *options);
OracleOptions lone_run_options(const Options *options);
// Prints the oracle's remarks, and why the run stopped if it did.
ExitStatus lone_run_finish(const Options *options, const char *entry, Verdict verdict,
                           const Text *remarks);

#endif
