// The commands, a file each.
#ifndef HARNESS_CLI_COMMANDS_COMMAND_H
#define HARNESS_CLI_COMMANDS_COMMAND_H

#include "harness/cli/options.h"

typedef struct {
  const char *name;
  const char *operands; // for the usage line
  size_t least_operands, most_operands;
  const char *summary;
  OptionSet options;
  const OptionHelp *helps; // may be null
  ExitStatus (*run)(const Options *options);
} Command;

extern const Command command_gen, command_run, command_check, command_reduce, command_opt,
    command_equiv, command_fuzz, command_bugs, command_show, command_confirm;

extern const Command command_gate, command_export, command_report, command_coverage, command_deps;
extern const Command command_mark, command_retest, command_merge, command_features, command_passes;

#endif
