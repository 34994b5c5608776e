#include "harness/commands/command.h"
#include "harness/coverage_files.h"
#include "harness/feedback/coverage_report.h"
#include "support/ir.h"

static Blocks *find_blocks(void) {
  Text why_not = {0};
  Blocks *blocks = blocks_create(&why_not);
  if (!blocks)
    die_bad_input("%s", text_string(&why_not));
  const PassCode *code = blocks_code(blocks);
  for (size_t i = 0; i < code->omissions.count; i++)
    notice("left out of %s", code->omissions.items[i]);
  return blocks;
}

static ExitStatus coverage(const Options *options) {
  MlirContext context = ir_context_create();
  Blocks *blocks = find_blocks();
  ExitStatus status = coverage_files_run(context, blocks, options);
  coverage_report(blocks, (CoverageStyle){.json = options->json, .unreached = options->unreached});
  blocks_destroy(blocks);
  mlirContextDestroy(context);
  return status;
}

const Command command_coverage = {
    .name = "coverage",
    .operands = "PATH...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "Report which blocks of the passes are reached.",
    .options = OPTION(PIPELINE) | LIMIT_OPTIONS | OPTION(UNREACHED) | OPTION(JSON),
    .run = coverage,
};
