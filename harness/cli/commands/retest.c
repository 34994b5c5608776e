#include "harness/bugs/retest.h"
#include "harness/bugs/print.h"
#include "harness/cli/commands/command.h"
#include "harness/cli/print_outcome.h"
#include "support/ir.h"
#include "support/json.h"

#include <inttypes.h>

static void print_result(const void *listener, const Bug *bug, RetestResult result,
                         const char *detail, const StoredCase *failing) {
  const Options *options = listener;
  if (options->json) {
    Text line = {0};
    json_open(&line, NULL, '{');
    bug_put_json(bug, &line);
    json_string(&line, "result", retest_result_name(result));
    json_string(&line, "detail", detail);
    if (failing) {
      json_number(&line, "case", (uint64_t)failing->id);
      json_string(&line, "generated", failing->recipe.command);
    }
    json_print_line(&line);
  } else {
    printf("%-11s  ", retest_result_name(result));
    bug_print_heading(bug);
    if (failing)
      printf("  case %" PRId64 ", of %" PRIu64 " ops: %s\n", failing->id,
             store_best_form(failing)->ops, detail);
    else if (*detail)
      print_indented(detail, stdout);
  }
  fflush(stdout);
}

static ExitStatus retest_all(const Options *options) {
  RetestRequest request = {.store = store_open_or_die(options->database, STORE_UPDATE),
                           .context = ir_context_create(),
                           .options = options_for_judge(options),
                           .on_result = print_result,
                           .listener = options};
  request.options.settings = options_given_settings(options);
  RetestTotals totals = retest_run(&request);
  retest_print_totals(&totals, options->json ? stderr : stdout);
  mlirContextDestroy(request.context);
  store_close(request.store);
  return findings_status(
      &(Findings){.finding = totals.finding,
                  .judged = !totals.bugs || totals.results[RETEST_NOT_JUDGED] < totals.bugs});
}

const Command command_retest = {
    .name = "retest",
    .operands = "",
    .summary = "Run every stored bug on today's compiler, and update what is fixed or back.",
    .options = OPTION(DB) | ORACLE_OPTIONS | PROOF_OPTIONS | OPTION(BASELINE_OPT) | LIMIT_OPTIONS |
               OPTION(JSON),
    .run = retest_all,
};
