#include "harness/cli/commands/command.h"
#include "harness/cli/print_outcome.h"
#include "support/ir.h"

static ExitStatus opt(const Options *options) {
  MlirContext context = ir_context_create();
  Sandbox *sandbox = sandbox_create(context, SANDBOX_FRESH);
  Reply reply = {0};
  Case input = options_case(options, options->operands[0]);
  file_jobs_run(sandbox, JOB_TRANSFORM, &input, &reply);
  bool transformed = reply.status == REPLY_DONE && !reply.outcomes.count;
  if (reply.status == REPLY_DONE)
    fputs(text_string(&reply.text), stdout);
  Findings findings = {0};
  findings_report(&findings, options->operands[0], &reply, false, stderr);
  reply_free(&reply);
  sandbox_destroy(sandbox);
  mlirContextDestroy(context);
  return transformed ? EXIT_CLEAN : findings_status(&findings);
}

const Command command_opt = {
    .name = "opt",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Run the passes and print the transformed IR.",
    .options = OPTION(PIPELINE) | LIMIT_OPTIONS,
    .run = opt,
};
