#include "harness/cli/commands/command.h"
#include "harness/cli/coverage_files.h"
#include "harness/cli/launch.h"
#include "harness/coverage/print.h"
#include "support/folder.h"
#include "support/ir.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define FILE_OPTIONS (OPTION(PIPELINE) | LIMIT_OPTIONS | OPTION(UNREACHED) | OPTION(JSON))

static Breakpoints *find_blocks(MlirContext context, const Options *options) {
  Text why_not = {0};
  Breakpoints *blocks = launch_cover(context, options, &why_not);
  if (!blocks)
    die_bad_input("%s", text_string(&why_not));
  const PassCode *code = breakpoints_code(blocks);
  for (size_t i = 0; i < code->omissions.count; i++)
    notice("left out of %s", code->omissions.items[i]);
  return blocks;
}

// Without --db the database, and an engine's corpus beside it, are in a folder that does not last.
static ExitStatus cover_campaign(MlirContext context, Breakpoints *blocks, Options options) {
  Plan plan = launch_plan(&options);
  plan.blocks = blocks;
  options.fail_on = FAIL_ON_NONE;
  if (options.given & OPTION(DB))
    return launch_campaign(context, &plan, &options, true);
  Arena arena = {0};
  char *folder = folder_make_temporary_or_die();
  options.database = arena_printf(&arena, "%s/coverage.db", folder);
  ExitStatus status = launch_campaign(context, &plan, &options, true);
  if (!folder_remove(folder))
    notice("cannot remove %s: %s", folder, strerror(errno));
  free(folder);
  arena_free(&arena);
  return status;
}

static ExitStatus coverage(const Options *options) {
  if (options->operand_count && options->given & ~FILE_OPTIONS)
    die_bad_input("coverage takes paths or a campaign's options, not both; "
                  "see 'slotsmith coverage --help'");
  MlirContext context = ir_context_create();
  Breakpoints *blocks = find_blocks(context, options);
  ExitStatus status = options->operand_count ? coverage_files_run(context, blocks, options)
                                             : cover_campaign(context, blocks, *options);
  coverage_print(blocks, (CoverageStyle){.json = options->json, .unreached = options->unreached});
  breakpoints_destroy(blocks);
  mlirContextDestroy(context);
  return status;
}

const Command command_coverage = {
    .name = "coverage",
    .operands = "[PATH...]",
    .most_operands = SIZE_MAX,
    .summary = "Report the blocks of the passes that files, or a campaign, reach.",
    .options = CAMPAIGN_OPTIONS | OPTION(UNREACHED) | OPTION(JSON),
    .run = coverage,
};
