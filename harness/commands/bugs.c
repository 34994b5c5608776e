#include "harness/bug_table.h"
#include "harness/commands/command.h"

static ExitStatus bugs(const Options *options) {
  Store *store = store_open_or_die(options->database, STORE_READ);
  Arena arena = {0};
  size_t stored, count = 0;
  const Bug *all = store_list_bugs(store, &arena, &stored);
  store_close(store);
  bool filtered = options->given & OPTION(STATUS);
  Bug *list = ARENA_NEW(&arena, Bug, stored);
  for (size_t i = 0; i < stored; i++)
    if (!filtered || all[i].status == options->status)
      list[count++] = all[i];
  if (options->json)
    for (size_t i = 0; i < count; i++)
      bug_table_print_json(&list[i]);
  else if (count)
    bug_table_print(list, count);
  else
    printf("no %s%sbugs in %s\n", filtered ? bug_status_name((BugStatus)options->status) : "",
           filtered ? " " : "", options->database);
  arena_free(&arena);
  return EXIT_CLEAN;
}

const Command command_bugs = {
    .name = "bugs",
    .operands = "",
    .summary = "List the stored bugs.",
    .options = OPTION(DB) | OPTION(STATUS) | OPTION(JSON),
    .run = bugs,
};
