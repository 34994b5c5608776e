// Keeps count of the features in each signature's cases, and tells the arms what to go without.
#ifndef HARNESS_CAMPAIGN_STEERING_H
#define HARNESS_CAMPAIGN_STEERING_H

#include "harness/worker/worker.h"

typedef struct {
  size_t arm;
  Verdict verdict;
  FeatureCounts hits;
} Trouble;

// A zeroed one is empty and ready.
typedef struct {
  LIST(Trouble *) troubles; // in the arena
  Map by_key;
  Arena arena;
} Steering;

void steering_note(Steering *steering, const CaseReport *failure);
void steering_advise(const Steering *steering, ArmEffort *arms, size_t arm_count);
void steering_free(Steering *steering);

#endif
