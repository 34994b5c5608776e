// The settings of a target that no campaign started: fuzz's options, in an environment variable.
#ifndef HARNESS_FUZZ_TARGETS_ENV_OPTIONS_H
#define HARNESS_FUZZ_TARGETS_ENV_OPTIONS_H

#include "harness/worker/schedule.h"

#define BY_HAND_VARIABLE "SLOTSMITH_OPTIONS"

typedef struct {
  Plan plan;
  Schedule schedule;
  bool aborts; // on a wrong output
} ByHand;

// Lasts as long as the process. A mistake ends that.
const ByHand *by_hand_read(MlirContext context);

#endif
