// The command line and environment that start one libFuzzer or AFL++ for a campaign.
#ifndef HARNESS_CAMPAIGN_ENGINE_COMMAND_H
#define HARNESS_CAMPAIGN_ENGINE_COMMAND_H

#include "harness/worker/schedule.h"

// Strings are borrowed.
typedef struct {
  EngineKind kind;
  const char *corpus;
  const char *output; // AFL++ keeps its state there, in a folder named by the index
  unsigned index;
  uint64_t seed;
} EngineCommand;

const char *engine_command_name(EngineKind kind);
// Ends the process unless the engine's targets are beside the running program.
void engine_command_check_or_die(EngineKind kind);
_Noreturn void engine_command_execute(const EngineCommand *command);

#endif
