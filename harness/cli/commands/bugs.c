#include "harness/bugs/changes.h"
#include "harness/bugs/print.h"
#include "harness/cli/commands/command.h"
#include "support/json.h"

static int64_t since_or_die(Store *store, const Options *options) {
  if (string_equal(options->since, "last"))
    return store_campaign_before(store, 0);
  uint64_t id;
  if (!string_to_number(options->since, &id))
    die_bad_input("bad value '%s' for --since: expected a campaign's id, or last", options->since);
  if (id && !store_has_campaign(store, (int64_t)id))
    die_bad_input("%s has no campaign %s", options->database, options->since);
  return (int64_t)id;
}

static void print_news(Store *store, const Options *options, const Bug *list, size_t count) {
  int64_t since = since_or_die(store, options);
  if (!options->json) {
    changes_print_of(store, since, list, count, NEWS_NEW);
    return;
  }
  for (size_t i = 0; i < count; i++) {
    News news = store_news(store, list[i].id, since);
    if (news == NEWS_NONE)
      continue;
    Text line = {0};
    json_open(&line, NULL, '{');
    bug_put_json(&list[i], &line);
    json_string(&line, "news", news_name(news));
    json_print_line(&line);
  }
}

static ExitStatus bugs(const Options *options) {
  Store *store = store_open_or_die(options->database, STORE_READ);
  Arena arena = {0};
  size_t stored, count = 0;
  const Bug *all = store_list_bugs(store, &arena, &stored);
  all = bugs_regressions_first(&arena, all, stored);
  bool filtered = options->given & OPTION(STATUS);
  Bug *list = ARENA_NEW(&arena, Bug, stored);
  for (size_t i = 0; i < stored; i++)
    if (!filtered || all[i].status == options->status)
      list[count++] = all[i];
  if (options->since)
    print_news(store, options, list, count);
  else if (options->json)
    for (size_t i = 0; i < count; i++)
      bug_print_json(&list[i]);
  else if (count)
    bug_print(list, count);
  else
    printf("no %s%sbugs in %s\n", filtered ? bug_status_name((BugStatus)options->status) : "",
           filtered ? " " : "", options->database);
  store_close(store);
  arena_free(&arena);
  return EXIT_CLEAN;
}

const Command command_bugs = {
    .name = "bugs",
    .operands = "",
    .summary = "List the stored bugs.",
    .options = OPTION(DB) | OPTION(STATUS) | OPTION(SINCE) | OPTION(JSON),
    .run = bugs,
};
