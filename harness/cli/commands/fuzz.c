#include "harness/cli/commands/command.h"
#include "harness/cli/launch.h"
#include "support/ir.h"

static ExitStatus fuzz(const Options *options) {
  MlirContext context = ir_context_create();
  Plan plan = launch_plan(options);
  SeedSet *seeds = launch_load_seeds(context, options);
  launch_aim_at_seeds(&plan, seeds, options);
  ExitStatus status = launch_campaign(context, &plan, options, false);
  seeds_destroy(seeds);
  mlirContextDestroy(context);
  return status;
}

const Command command_fuzz = {
    .name = "fuzz",
    .operands = "",
    .summary = "Run a campaign on generated or mutated programs, and store the bugs that it finds.",
    .options = OPTION(LOWER) | CAMPAIGN_OPTIONS | OPTION(FROM) | OPTION(SHARD) | OPTION(RETEST) |
               OPTION(FAIL_ON) | PROOF_OPTIONS | MISSED_OPTIONS | OPTION(JSON),
    .run = fuzz,
};
