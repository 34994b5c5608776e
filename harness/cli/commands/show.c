#include "harness/bugs/print.h"
#include "harness/bugs/stored_case.h"
#include "harness/cli/commands/command.h"
#include "harness/cli/print_outcome.h"
#include "harness/compiler/stock_tool.h"
#include "support/files.h"
#include "support/json.h"

#include <inttypes.h>

static void put_commands(const Bug *bug, const StoredCase *found, const CaseForm *form,
                         const Options *options, Text *out) {
  text_printf(out, "slotsmith show %" PRId64 " --ir%s --db ", bug->id,
              options->original ? " --original" : "");
  shell_quote(out, options->database);
  text_puts(out, " > case.mlir\nslotsmith check case.mlir");
  stored_case_put_flags(found, out);
  text_putc(out, '\n');
  if (!stored_case_put_tool(found, out)) {
    Text source = {.data = (char *)form->ir, .length = strlen(form->ir)}, why_not = {0};
    const OptTool *tool = stock_tool_for(&linked_compiler, &source, form->pipeline, &why_not);
    text_printf(out, tool ? "%s" : "slotsmith opt case.mlir  # %s\n",
                tool ? tool->path : text_string(&why_not));
    text_free(&why_not);
    if (!tool)
      return;
  }
  text_puts(out, " --pass-pipeline=");
  shell_quote(out, form->pipeline);
  text_puts(out, " case.mlir\n");
}

static void print_plain(const Bug *bug, const StoredCase *found, const CaseForm *form,
                        const Options *options) {
  Text commands = {0};
  put_commands(bug, found, form, options, &commands);
  bug_print_heading(bug);
  fputs("status:    ", stdout);
  bug_print_status(bug);
  printf("hits:      %" PRIu64 ", from %s to %s UTC\n", bug->hits, bug->first_seen, bug->last_seen);
  printf("compiler:  %s\n", found->compiler);
  printf("campaign:  %s\n", found->options);
  printf("generated: %s\n", found->recipe.command);
  printf("\n%s\n", form->detail);
  print_indented(form->witness, stdout);
  puts("\nto reproduce:");
  print_indented(text_string(&commands), stdout);
  if (form == &found->reduced)
    printf("\nthe case, reduced from %" PRIu64 " ops to %" PRIu64 ":\n", found->original.ops,
           form->ops);
  else
    printf("\nthe case as generated, of %" PRIu64 " ops:\n", form->ops);
  fputs(form->ir, stdout);
  text_free(&commands);
}

static void print_json(const Bug *bug, const StoredCase *found, const CaseForm *form) {
  Text line = {0};
  json_open(&line, NULL, '{');
  bug_put_json(bug, &line);
  json_string(&line, "signature", bug->signature);
  json_string(&line, "compiler", found->compiler);
  json_string(&line, "profile", found->recipe.profile);
  json_number(&line, "seed", found->recipe.seed);
  json_string(&line, "generated", found->recipe.command);
  json_string(&line, "pipeline", form->pipeline);
  json_string(&line, "detail", form->detail);
  json_string(&line, "witness", form->witness);
  json_string(&line, "ir", form->ir);
  json_print_line(&line);
}

static ExitStatus show(const Options *options) {
  uint64_t id = bug_id_or_die(options->operands[0]);
  if (options->ir && options->json)
    die_bad_input("--ir and --json exclude each other");
  Store *store = store_open_or_die(options->database, STORE_READ);
  Arena arena = {0};
  Bug bug;
  const StoredCase *found = NULL;
  for (size_t count = 0; !count;) { // a campaign may fold the row between the two reads
    bug = bug_find_or_die(store, &arena, options->database, id);
    found = store_list_cases(store, &arena, bug.id, &count);
  }
  store_close(store);
  const CaseForm *form = options->original ? &found->original : store_best_form(found);
  if (options->ir)
    fputs(form->ir, stdout);
  else if (options->json)
    print_json(&bug, found, form);
  else
    print_plain(&bug, found, form, options);
  arena_free(&arena);
  return EXIT_CLEAN;
}

const Command command_show = {
    .name = "show",
    .operands = "ID",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Print a stored bug: its witness, how to reproduce it, and its smallest case.",
    .options = OPTION(DB) | OPTION(ORIGINAL) | OPTION(IR) | OPTION(JSON),
    .run = show,
};
