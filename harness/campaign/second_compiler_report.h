// What the second compiler makes of each bug that a campaign hit.
#ifndef HARNESS_CAMPAIGN_SECOND_COMPILER_REPORT_H
#define HARNESS_CAMPAIGN_SECOND_COMPILER_REPORT_H

#include "harness/campaign/state.h"

// Stores the result of one of the bug's cases, if there is a second compiler. The detail may be
// empty.
void second_compiler_note(const CampaignState *state, int64_t bug, Verdict verdict,
                          const char *detail);
// Prints a line of JSON for each bug.
void second_compiler_report(const CampaignState *state);

#endif
