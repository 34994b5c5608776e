#include "triage/report/report.h"
#include "harness/bugs/view.h"
#include "harness/cli/commands/command.h"
#include "support/files.h"

static void put_view(void *viewer, const Bug *bug, const StoredCase *found, Text *out) {
  BugView view = view_of_bug(viewer, bug, found, store_best_form(found));
  view_put_json(&view, out);
}

static ExitStatus report(const Options *options) {
  if (!options->output)
    die_bad_input("report needs -o FILE, or -o - for standard output");
  Store *store = store_open_or_die(options->database, STORE_READ);
  Viewer viewer = {
      .store = store, .database = options->database, .options = options_for_judge(options)};
  ReportSetup setup = {options->database, put_view, &viewer};
  Text page = {0};
  size_t count = report_put_page(store, &setup, &page);
  viewer_free(&viewer);
  store_close(store);
  if (string_equal(options->output, "-")) {
    fputs(text_string(&page), stdout);
  } else {
    file_replace_or_die(options->output, text_string(&page));
    printf("%s: %zu bug%s\n", options->output, count, count == 1 ? "" : "s");
  }
  text_free(&page);
  return EXIT_CLEAN;
}

const Command command_report = {
    .name = "report",
    .operands = "",
    .summary = "Write the database as one HTML page.",
    .options = OPTION(DB) | OPTION(OUTPUT) | LIMIT_OPTIONS,
    .run = report,
};
