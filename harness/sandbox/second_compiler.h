// Whether the baseline compiler fails where the one under test does.
#ifndef HARNESS_SANDBOX_SECOND_COMPILER_H
#define HARNESS_SANDBOX_SECOND_COMPILER_H

#include "harness/sandbox/sandbox.h"
#include "harness/campaign/reduce_queue.h"

// Fills in `baseline` for each finding in the job's reply, if the job names a baseline tool.
void baseline_compare(Sandbox *sandbox, const Job *job, Reply *reply);
// These append nothing for an outcome that was not compared.
void baseline_put_text(const Outcome *outcome, Text *out);
void baseline_put_json(const Outcome *outcome, Text *out);
// Compares the bugs that the campaign hit, and prints a line for each.
void baseline_report(const Workshop *workshop);

#endif
