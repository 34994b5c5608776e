#include "triage/store/suspects.h"

#include "support/json.h"

#include <string.h>

enum { MOST_SUSPECTS = 5, NAME_BYTES = 200 };

static const struct {
  const char *evidence, *reason;
} reasons[] = {
    {SUSPECT_CHANGED, "its code differs in the second compiler"},
    {SUSPECT_PATTERN, "this rewrite makes the first wrong IR"},
    {SUSPECT_FRAME, "on the stack of the crash"},
    {SUSPECT_COVERAGE, "runs otherwise than for similar cases that pass"},
};

// Where the name starts that ends just before `end`, with its template arguments and parameters.
static const char *name_before(const char *first, const char *end) {
  int depth = 0;
  for (; end > first && (depth || !strchr("<( ", end[-1])); end--)
    depth += (end[-1] == '>' || end[-1] == ')') - (end[-1] == '<' || end[-1] == '(');
  return end;
}

// Without its parameters. A lambda, and a template that is made for one, go by the function that
// the lambda is in.
static void put_plain_name(const char *name, Text *out) {
  Text whole = {0};
  for (; *name; name++)
    if (string_starts_with(name, "(anonymous namespace)::") ||
        string_starts_with(name, "{anonymous}::"))
      name = strstr(name, "::") + 1;
    else
      text_putc(&whole, *name);
  name = text_string(&whole);
  const char *lambda = strstr(name, ")::$_");
  name = lambda ? name_before(name, lambda + 1) : name;
  for (int depth = 0; *name && (depth || *name != '('); name++) {
    depth += (*name == '<') - (*name == '>');
    text_putc(out, *name);
  }
  text_free(&whole);
}

void suspects_add(Text *list, const char *evidence, const char *name) {
  Text line = {0}, plain = {0};
  put_plain_name(name, &plain);
  name = text_string(&plain);
  size_t length = strcspn(name, "\t\n"), count = 0;
  text_printf(&line, "\t%.*s\n", length < NAME_BYTES ? (int)length : NAME_BYTES, name);
  for (const char *at = text_string(list); (at = strchr(at, '\n')); at++)
    count++;
  if (count < MOST_SUSPECTS && !strstr(text_string(list), line.data))
    text_printf(list, "%s%s", evidence, line.data);
  text_free(&line);
  text_free(&plain);
}

bool suspects_next(const char **list, Arena *arena, Suspect *suspect) {
  if (!*list || !**list)
    return false;
  size_t length = strcspn(*list, "\n");
  char *name = arena_strndup(arena, *list, length), *evidence = strsep(&name, "\t");
  *list += length + ((*list)[length] == '\n');
  *suspect = (Suspect){evidence, name ? name : "", evidence};
  for (size_t i = 0; i < COUNT_OF(reasons); i++)
    if (string_equal(evidence, reasons[i].evidence))
      suspect->reason = reasons[i].reason;
  return true;
}

void suspects_print(const char *list, FILE *stream) {
  Arena arena = {0};
  fputs(list && *list ? "suspects:\n" : "", stream);
  for (Suspect suspect; suspects_next(&list, &arena, &suspect);)
    fprintf(stream, "  %s: %s\n", suspect.name, suspect.reason);
  arena_free(&arena);
}

void suspects_put_json(const char *list, Text *out) {
  Arena arena = {0};
  json_open(out, "suspects", '[');
  for (Suspect suspect; suspects_next(&list, &arena, &suspect);) {
    json_open(out, NULL, '{');
    json_string(out, "name", suspect.name);
    json_string(out, "evidence", suspect.evidence);
    json_string(out, "reason", suspect.reason);
    json_close(out, '}');
  }
  json_close(out, ']');
  arena_free(&arena);
}
