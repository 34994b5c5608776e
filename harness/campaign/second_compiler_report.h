// What the second compiler makes of a campaign's bugs.
#ifndef HARNESS_CAMPAIGN_SECOND_COMPILER_REPORT_H
#define HARNESS_CAMPAIGN_SECOND_COMPILER_REPORT_H

#include "harness/campaign/state.h"

// Compares the bugs that the campaign hit, and prints a line for each.
void second_compiler_report(const CampaignState *state);

#endif
