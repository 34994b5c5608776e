#include "harness/bug_table.h"
#include "harness/commands/command.h"
#include "harness/findings.h"
#include "harness/source.h"
#include "support/files.h"
#include "support/json.h"

#include <inttypes.h>

static void put_commands(const Bug *bug, const StoredCase *found, const char *database, Text *out) {
  text_printf(out, "slotsmith show %" PRId64 " --ir --db ", bug->id);
  shell_quote(out, database);
  text_puts(out, " > case.mlir\nslotsmith check case.mlir\nmlir-opt --pass-pipeline=");
  shell_quote(out, found->pipeline);
  text_puts(out, " case.mlir\n");
}

static void print_plain(const Bug *bug, const StoredCase *found, const char *database) {
  Text generator = {0}, commands = {0};
  source_put_gen_command(found->profile, found->seed, (unsigned)found->size, found->pipeline,
                         &generator);
  put_commands(bug, found, database, &commands);
  printf("bug %" PRId64 ": %s in %s: %s\n", bug->id, verdict_name(bug->verdict), bug->pass,
         bug->title);
  printf("status:    %s\n", bug->status);
  printf("hits:      %" PRIu64 ", from %s to %s UTC\n", bug->hits, bug->first_seen, bug->last_seen);
  printf("compiler:  %s\n", found->compiler);
  printf("campaign:  %s\n", found->options);
  printf("generated: %s\n", text_string(&generator));
  printf("\n%s\n", found->detail);
  findings_print_indented(found->witness, stdout);
  puts("\nto reproduce:");
  findings_print_indented(text_string(&commands), stdout);
  printf("\nthe smallest case, of %" PRIu64 " ops:\n%s", found->ops, found->ir);
  text_free(&generator);
  text_free(&commands);
}

static void print_json(const Bug *bug, const StoredCase *found) {
  Text line = {0};
  json_open(&line, NULL, '{');
  bug_table_put_json(bug, &line);
  json_string(&line, "compiler", found->compiler);
  json_string(&line, "profile", found->profile);
  json_number(&line, "seed", found->seed);
  json_string(&line, "pipeline", found->pipeline);
  json_string(&line, "detail", found->detail);
  json_string(&line, "witness", found->witness);
  json_string(&line, "ir", found->ir);
  json_print_line(&line);
}

static ExitStatus show(const Options *options) {
  uint64_t id;
  if (!options_parse_number(options->operands[0], &id))
    die_bad_input("bad bug id '%s': expected a number from 'slotsmith bugs'", options->operands[0]);
  if (options->ir && options->json)
    die_bad_input("--ir and --json exclude each other");
  Store *store = store_open_or_die(options->database, STORE_READ);
  Arena arena = {0};
  Bug bug;
  StoredCase found;
  bool stored = store_find_bug(store, &arena, (int64_t)id, &bug) &&
                store_smallest_case(store, &arena, bug.id, &found);
  store_close(store);
  if (!stored)
    die_bad_input("%s has no bug %" PRIu64, options->database, id);
  if (options->ir)
    fputs(found.ir, stdout);
  else if (options->json)
    print_json(&bug, &found);
  else
    print_plain(&bug, &found, options->database);
  arena_free(&arena);
  return EXIT_CLEAN;
}

const Command command_show = {
    .name = "show",
    .operands = "ID",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Print a stored bug: its witness, how to reproduce it, and its smallest case.",
    .options = OPTION(DB) | OPTION(IR) | OPTION(JSON),
    .run = show,
};
