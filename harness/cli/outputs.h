// Keeps what a command writes from replacing what it reads.
#ifndef HARNESS_CLI_OUTPUTS_H
#define HARNESS_CLI_OUTPUTS_H

#include "harness/cli/options.h"

// Protects the files that the options name as inputs.
void outputs_protect_inputs(const Options *options);
// Ends the process if an output would be refused, before any work is spent on it.
void outputs_check_or_die(const Options *options, OptionSet allowed);

#endif
