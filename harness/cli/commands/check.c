#include "harness/cli/commands/command.h"
#include "harness/cli/print_outcome.h"
#include "support/ir.h"

static ExitStatus check(const Options *options) {
  MlirContext context = ir_context_create();
  Arena arena = {0};
  if (options->pipeline) // so that a mistake is reported once, not for each file
    pipeline_parse_or_die(options->compiler, context, &arena, options->pipeline);
  arena_free(&arena);
  Sandbox *sandbox = sandbox_create(context, SANDBOX_FRESH);
  Findings findings = {0};
  Reply reply = {0};
  for (size_t i = 0; i < options->operand_count; i++) {
    Case input = options_case(options, options->operands[i]);
    file_jobs_run(sandbox, JOB_JUDGE, &input, &reply);
    findings_report(&findings, options->operands[i], &reply, options->json, stdout);
  }
  reply_free(&reply);
  sandbox_destroy(sandbox);
  mlirContextDestroy(context);
  return findings_status(&findings);
}

const Command command_check = {
    .name = "check",
    .operands = "FILE...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "Run the passes and judge every function.",
    .options = OPTION(LOWER) | OPTION(PIPELINE) | OPTION(ENTRY) | OPTION(ARG) | ORACLE_OPTIONS |
               MISSED_OPTIONS | LIMIT_OPTIONS | OPTION(JSON),
    .run = check,
};
