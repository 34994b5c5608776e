// What the parts of a campaign work with.
#ifndef HARNESS_CAMPAIGN_STATE_H
#define HARNESS_CAMPAIGN_STATE_H

#include "harness/campaign/console.h"

// Everything is borrowed.
typedef struct {
  MlirContext context;
  const Schedule *schedule;
  Store *store;
  int64_t campaign;
  Tally *tally;
  Console *console;
} CampaignState;

#endif
