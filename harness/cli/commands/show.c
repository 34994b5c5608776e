#include "harness/bugs/print.h"
#include "harness/bugs/view.h"
#include "harness/cli/commands/command.h"
#include "harness/cli/print_outcome.h"
#include "harness/compiler/syntax.h"
#include "support/ir.h"
#include "support/json.h"
#include "triage/store/suspects.h"

#include <inttypes.h>

static void print_evidence(const BugView *view) {
  printf("\n%s\n", view->form->detail);
  print_indented(view->form->witness, stdout);
  if (view->cause)
    printf("\nlikely cause, as in %s:\n  %s\n", view->cause_file, view->cause);
  const char *suspects = view->found->reduced.suspects;
  fputs(suspects && *suspects ? "\n" : "", stdout);
  suspects_print(suspects, stdout);
  fputs(view->build_count ? "\nbuilds, the last tried first:\n" : "", stdout);
  for (const BuildResult *build = view->builds; build < view->builds + view->build_count; build++)
    printf("  %-11s  %s UTC  %s\n", verdict_name(build->verdict), build->made, build->compiler);
}

static void print_plain(const Bug *bug, const BugView *view) {
  const StoredCase *found = view->found;
  const CaseForm *form = view->form;
  bug_print_heading(bug);
  fputs("status:    ", stdout);
  bug_print_status(bug);
  printf("hits:      %" PRIu64 ", from %s to %s UTC\n", bug->hits, bug->first_seen, bug->last_seen);
  printf("compiler:  %s\n", found->compiler);
  printf("campaign:  %s\n", found->options);
  printf("generated: %s\n", found->recipe.command);
  if (found->recipe.origin && *found->recipe.origin)
    printf("from:      %s\n", found->recipe.origin);
  print_evidence(view);
  puts("\nto reproduce:");
  print_indented(view->commands, stdout);
  if (form == &found->reduced)
    printf("\nthe case, reduced from %" PRIu64 " ops to %" PRIu64 ":\n", found->original.ops,
           form->ops);
  else
    printf("\nthe case as generated, of %" PRIu64 " ops:\n", form->ops);
  fputs(form->ir, stdout);
  if (view->after)
    printf("\nafter the passes:\n%s", view->after);
  else
    printf("\nno output: %s\n", view->absence);
}

static void print_json(const Bug *bug, const BugView *view) {
  const StoredRecipe *recipe = &view->found->recipe;
  Text line = {0};
  json_open(&line, NULL, '{');
  bug_put_json(bug, &line);
  json_string(&line, "signature", bug->signature);
  json_string(&line, "profile", recipe->profile);
  json_number(&line, "seed", recipe->seed);
  json_string(&line, "generated", recipe->command);
  if (recipe->origin && *recipe->origin)
    json_string(&line, "from", recipe->origin);
  view_put_json(view, &line);
  json_print_line(&line);
}

static void print_ir(Viewer *viewer, const CaseForm *form) {
  Text own = {0};
  if (viewer->options.compiler->tool)
    viewer->context = ir_context_create();
  syntax_make_own(viewer->options.compiler, viewer->context, form->ir, &own);
  fputs(text_string(&own), stdout);
  text_free(&own);
}

static ExitStatus show(const Options *options) {
  uint64_t id = bug_id_or_die(options->operands[0]);
  if (options->ir && options->json)
    die_bad_input("--ir and --json exclude each other");
  Store *store = store_open_or_die(options->database, STORE_READ);
  Viewer viewer = {
      .store = store, .database = options->database, .options = options_for_judge(options)};
  Bug bug;
  const StoredCase *found = NULL;
  for (size_t count = 0; !count;) { // a campaign may fold the row between the two reads
    bug = bug_find_or_die(store, &viewer.arena, options->database, id);
    found = store_list_cases(store, &viewer.arena, bug.id, &count);
  }
  const CaseForm *form = options->original ? &found->original : store_best_form(found);
  if (options->ir) {
    print_ir(&viewer, form);
  } else {
    BugView view = view_of_bug(&viewer, &bug, found, form);
    (options->json ? print_json : print_plain)(&bug, &view);
  }
  viewer_free(&viewer);
  store_close(store);
  return EXIT_CLEAN;
}

const Command command_show = {
    .name = "show",
    .operands = "ID",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Print a stored bug: its witness, its suspects, its smallest case and the output.",
    .options = OPTION(DB) | OPTION(ORIGINAL) | OPTION(IR) | TOOL_OPTIONS | OPTION(JSON),
    .run = show,
};
