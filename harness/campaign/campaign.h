// The supervisor: keeps the workers running, has their failures replayed and reduced,
// steers them away from what they keep finding, and saves counts.
// It runs neither passes nor generators, so it stays small and every fork of it starts clean.
#ifndef HARNESS_CAMPAIGN_CAMPAIGN_H
#define HARNESS_CAMPAIGN_CAMPAIGN_H

#include "harness/campaign/console.h"

// Runs until the plan is done or a signal asks it to stop, then prints the summary.
CampaignCounts campaign_run(MlirContext context, const Schedule *schedule, Store *store, int64_t id,
                            Console *console);

#endif
