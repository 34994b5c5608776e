#include "harness/bugs/changes.h"

#include "harness/bugs/print.h"
#include "support/json.h"

#include <inttypes.h>
#include <stdio.h>

void changes_print_of(Store *store, int64_t since, const Bug *bugs, size_t count,
                      News first_listed) {
  Arena arena = {0};
  News *news = ARENA_NEW(&arena, News, count);
  size_t totals[NEWS_COUNT] = {0};
  for (size_t i = 0; i < count; i++) {
    news[i] = store_news(store, bugs[i].id, since);
    totals[news[i]]++;
  }
  printf("since %s: %zu new, %zu came back, %zu now fixed\n",
         since ? arena_printf(&arena, "campaign %" PRId64, since) : "the start", totals[NEWS_NEW],
         totals[NEWS_CAME_BACK], totals[NEWS_NOW_FIXED]);
  for (News kind = first_listed; kind < NEWS_COUNT; kind++)
    for (size_t i = 0; i < count; i++)
      if (news[i] == kind) {
        printf("%-9s  ", news_name(kind));
        bug_print_heading(&bugs[i]);
      }
  arena_free(&arena);
}

void changes_put_json(Store *store, int64_t since, Text *out) {
  static const char *const keys[NEWS_COUNT] = {NULL, "new", "came_back", "now_fixed"};
  Arena arena = {0};
  size_t count;
  const Bug *bugs = store_list_bugs(store, &arena, &count);
  json_number(out, "since", (uint64_t)since);
  for (News kind = NEWS_NEW; kind < NEWS_COUNT; kind++) {
    json_open(out, keys[kind], '[');
    for (size_t i = 0; i < count; i++)
      if (store_news(store, bugs[i].id, since) == kind)
        json_number(out, NULL, (uint64_t)bugs[i].id);
    json_close(out, ']');
  }
  arena_free(&arena);
}
