#include "harness/bugs/print.h"
#include "harness/cli/commands/command.h"

#include <inttypes.h>

static BugStatus status_or_die(const Options *options) {
  BugStatus status;
  if (!bug_status_parse(options->operands[1], &status))
    die_bad_input("bad status '%s': expected " BUG_STATUS_NAMES, options->operands[1]);
  bool has_more = options->operand_count > 2 && *options->operands[2];
  if (status == STATUS_REPORTED && !has_more)
    die_bad_input("'reported' needs the report's link: mark ID reported LINK");
  if (status == STATUS_DUPLICATE && !has_more)
    die_bad_input("'duplicate' needs the other bug: mark ID duplicate ID");
  return status;
}

static ExitStatus mark(const Options *options) {
  uint64_t id = bug_id_or_die(options->operands[0]);
  BugStatus status = status_or_die(options);
  const char *more = options->operand_count > 2 ? options->operands[2] : NULL;
  Store *store = store_open_or_die(options->database, STORE_UPDATE);
  Arena arena = {0};
  store_begin(store); // so that no campaign folds either row meanwhile
  Bug bug = bug_find_or_die(store, &arena, options->database, id);
  int64_t original = status == STATUS_DUPLICATE
                         ? bug_find_or_die(store, &arena, options->database, bug_id_or_die(more)).id
                         : 0;
  if (!store_mark(store, bug.id, status, original ? NULL : more, original))
    die_bad_input("bug %" PRId64 " cannot be a duplicate of bug %" PRId64 ": that makes a cycle",
                  bug.id, original);
  store_find_bug(store, &arena, bug.id, &bug);
  store_commit(store);
  store_close(store);
  if (options->json) {
    bug_print_json(&bug);
  } else {
    printf("bug %" PRId64 ": ", bug.id);
    bug_print_status(&bug);
  }
  arena_free(&arena);
  return EXIT_CLEAN;
}

const Command command_mark = {
    .name = "mark",
    .operands = "ID STATUS [LINK|ID]",
    .least_operands = 2,
    .most_operands = 3,
    .summary = "Mark a bug: new, known, reported LINK, fixed, invalid or duplicate ID.",
    .options = OPTION(DB) | OPTION(JSON),
    .run = mark,
};
