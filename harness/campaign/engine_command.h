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
} Invocation;

const char *invocation_name(EngineKind kind);
// Ends the process unless the engine's targets are beside the running program.
void invocation_check_or_die(EngineKind kind);
_Noreturn void invocation_execute(const Invocation *invocation);

#endif
