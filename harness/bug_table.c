#include "harness/bug_table.h"

#include "support/json.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

void bug_table_print(const Bug *bugs, size_t count) {
  int pass_width = (int)strlen("pass");
  for (size_t i = 0; i < count; i++)
    if ((int)strlen(bugs[i].pass) > pass_width)
      pass_width = (int)strlen(bugs[i].pass);
  printf("%4s  %-10s  %-*s  %7s  %4s  %-8s  %s\n", "id", "verdict", pass_width, "pass", "hits",
         "ops", "status", "title");
  for (const Bug *bug = bugs; bug < bugs + count; bug++)
    printf("%4" PRId64 "  %-10s  %-*s  %7" PRIu64 "  %4" PRIu64 "  %-8s  %s\n", bug->id,
           verdict_name(bug->verdict), pass_width, bug->pass, bug->hits, bug->ops, bug->status,
           bug->title);
}

void bug_table_put_json(const Bug *bug, Text *out) {
  json_number(out, "id", (uint64_t)bug->id);
  json_string(out, "verdict", verdict_name(bug->verdict));
  json_string(out, "pass", bug->pass);
  json_string(out, "title", bug->title);
  json_number(out, "hits", bug->hits);
  json_number(out, "ops", bug->ops);
  json_string(out, "status", bug->status);
}

void bug_table_print_json(const Bug *bug) {
  Text line = {0};
  json_open(&line, NULL, '{');
  bug_table_put_json(bug, &line);
  json_print_line(&line);
}
