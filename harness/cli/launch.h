// From the command line to a running campaign.
#ifndef HARNESS_CLI_LAUNCH_H
#define HARNESS_CLI_LAUNCH_H

#include "harness/cli/options.h"
#include "harness/worker/schedule.h"

// What decides the programs, and how they are judged.
#define CASE_OPTIONS                                                                               \
  (OPTION(PROFILE) | OPTION(PASSES) | GENERATOR_OPTIONS | OPTION(GENERATOR_VERSION) |              \
   ORACLE_OPTIONS)
#define CAMPAIGN_OPTIONS                                                                           \
  (CASE_OPTIONS | OPTION(TIME) | OPTION(CASES) | OPTION(SEED) | OPTION(JOBS) | OPTION(DB) |        \
   OPTION(ENGINE) | OPTION(CORPUS) | LIMIT_OPTIONS)

// A mistake ends the process.
Plan launch_plan(const Options *options);
// Those of --from, which the caller destroys; null without that option. A mistake ends the process.
SeedSet *launch_load_seeds(MlirContext context, const Options *options);
// Makes the plan's programs mutants of the seeds, unless those are null.
void launch_aim_at_seeds(Plan *plan, const SeedSet *seeds, const Options *options);
// The blocks of the passes that the options ask for. Null, with the reason appended, where that
// cannot work.
Breakpoints *launch_cover(MlirContext context, const Options *options, Text *why_not);
// Runs it into the options' database. When quiet, it prints nothing but its progress.
ExitStatus launch_campaign(MlirContext context, const Plan *plan, const Options *options,
                           bool quiet);

#endif
