#include "harness/cli/commands/command.h"
#include "harness/cli/launch.h"
#include "support/ir.h"

static ExitStatus fuzz(const Options *options) {
  MlirContext context = ir_context_create();
  Plan plan = launch_plan(options);
  ExitStatus status = launch_campaign(context, &plan, options, false);
  mlirContextDestroy(context);
  return status;
}

const Command command_fuzz = {
    .name = "fuzz",
    .operands = "",
    .summary = "Run a campaign on generated programs, and store the bugs that it finds.",
    .options = CAMPAIGN_OPTIONS | OPTION(SHARD) | OPTION(RETEST) | OPTION(FAIL_ON) |
               MISSED_OPTIONS | OPTION(JSON),
    .run = fuzz,
};
