#include "harness/bugs/print.h"

#include "support/json.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

uint64_t bug_id_or_die(const char *word) {
  uint64_t id;
  if (!string_to_number(word, &id))
    die_bad_input("bad bug id '%s': expected a number from 'slotsmith bugs'", word);
  return id;
}

Bug bug_find_or_die(Store *store, Arena *arena, const char *database, uint64_t id) {
  Bug bug;
  if (!store_find_bug(store, arena, (int64_t)id, &bug))
    die_bad_input("%s has no bug %" PRIu64, database, id);
  if (bug.id != (int64_t)id)
    notice("bug %" PRIu64 " was reduced, and folded into bug %" PRId64, id, bug.id);
  return bug;
}

static void print_title(const Bug *bug) {
  printf("%s%s%s%s\n", bug->title, bug->reduced ? "" : " (unreduced)",
         bug->regression ? " (regression)" : "",
         bug->passes && bug->status != STATUS_FIXED ? " (passes now)" : "");
}

void bug_print_heading(const Bug *bug) {
  printf("bug %" PRId64 ": %s in %s: ", bug->id, verdict_name(bug->verdict), bug->pass);
  print_title(bug);
}

void bug_print_status(const Bug *bug) {
  fputs(bug_status_name(bug->status), stdout);
  if (bug->duplicate_of)
    printf(" of bug %" PRId64, bug->duplicate_of);
  printf("%s%s\n", *bug->link ? ", " : "", bug->link);
}

void bug_print(const Bug *bugs, size_t count) {
  int pass_width = (int)strlen("pass");
  for (size_t i = 0; i < count; i++)
    if ((int)strlen(bugs[i].pass) > pass_width)
      pass_width = (int)strlen(bugs[i].pass);
  printf("%4s  %-10s  %-*s  %7s  %4s  %-9s  %s\n", "id", "verdict", pass_width, "pass", "hits",
         "ops", "status", "title");
  for (const Bug *bug = bugs; bug < bugs + count; bug++) {
    printf("%4" PRId64 "  %-10s  %-*s  %7" PRIu64 "  %4" PRIu64 "  %-9s  ", bug->id,
           verdict_name(bug->verdict), pass_width, bug->pass, bug->hits, bug->ops,
           bug_status_name(bug->status));
    print_title(bug);
  }
}

void bug_put_json(const Bug *bug, Text *out) {
  json_number(out, "id", (uint64_t)bug->id);
  json_string(out, "verdict", verdict_name(bug->verdict));
  json_string(out, "pass", bug->pass);
  json_string(out, "title", bug->title);
  json_number(out, "hits", bug->hits);
  json_number(out, "ops", bug->ops);
  json_string(out, "status", bug_status_name(bug->status));
  json_bool(out, "reduced", bug->reduced);
  if (*bug->link)
    json_string(out, "link", bug->link);
  if (bug->duplicate_of)
    json_number(out, "duplicate_of", (uint64_t)bug->duplicate_of);
  json_bool(out, "regression", bug->regression);
  if (bug->passes)
    json_bool(out, "passes", true);
}

void bug_print_json(const Bug *bug) {
  Text line = {0};
  json_open(&line, NULL, '{');
  bug_put_json(bug, &line);
  json_print_line(&line);
}
