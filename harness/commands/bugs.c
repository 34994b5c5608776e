#include "harness/bug_table.h"
#include "harness/commands/command.h"

static ExitStatus bugs(const Options *options) {
  Store *store = store_open_or_die(options->database, STORE_READ);
  Arena arena = {0};
  size_t count;
  const Bug *list = store_list_bugs(store, &arena, &count);
  store_close(store);
  if (options->json)
    for (size_t i = 0; i < count; i++)
      bug_table_print_json(&list[i]);
  else if (count)
    bug_table_print(list, count);
  else
    printf("no bugs in %s\n", options->database);
  arena_free(&arena);
  return EXIT_CLEAN;
}

const Command command_bugs = {
    .name = "bugs",
    .operands = "",
    .summary = "List the stored bugs.",
    .options = OPTION(DB) | OPTION(JSON),
    .run = bugs,
};
