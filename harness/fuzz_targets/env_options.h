// The settings of a target that no campaign started: fuzz's options, in an environment variable.
#ifndef HARNESS_FUZZ_TARGETS_ENV_OPTIONS_H
#define HARNESS_FUZZ_TARGETS_ENV_OPTIONS_H

#include "harness/worker/schedule.h"

#define OPTIONS_VARIABLE "SLOTSMITH_OPTIONS"

typedef struct {
  Plan plan;
  Schedule schedule;
  bool aborts; // on a wrong output
} EnvOptions;

// Lasts as long as the process. A mistake ends that.
const EnvOptions *env_options_read(MlirContext context);

#endif
