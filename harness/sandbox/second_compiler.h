// Whether the baseline compiler fails where the one under test does.
#ifndef HARNESS_SANDBOX_SECOND_COMPILER_H
#define HARNESS_SANDBOX_SECOND_COMPILER_H

#include "harness/campaign/reduce_queue.h"
#include "harness/sandbox/sandbox.h"

// Fills in `baseline` for each finding in the job's reply, if the job names a baseline tool.
void second_compiler_compare(Sandbox *sandbox, const Job *job, Reply *reply);
// These append nothing for an outcome that was not compared.
void second_compiler_put_text(const Outcome *outcome, Text *out);
void second_compiler_put_json(const Outcome *outcome, Text *out);
// Compares the bugs that the campaign hit, and prints a line for each.
void second_compiler_report(const CampaignState *workshop);

#endif
