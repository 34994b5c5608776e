#include "harness/gate/baseline_file.h"

#include "support/files.h"

#include <inttypes.h>
#include <string.h>

enum { FORMAT_VERSION = 2 };
// A line holds a fixed range of cases, so that a change to one case changes one line.
enum { CASES_A_LINE = 2000 };

static void put_failure(const Failure *failure, const Failure *previous, Text *out) {
  bool opens_group = !previous || previous->verdict != failure->verdict ||
                     !string_equal(previous->pass, failure->pass);
  if (opens_group)
    text_printf(out, "\n\nfails %s %s", verdict_name(failure->verdict), failure->pass);
  if (failure->name) {
    text_printf(out, "\nfile%s %s", failure->sometimes ? "?" : "", failure->name);
    return;
  }
  if (opens_group || previous->name ||
      previous->number / CASES_A_LINE != failure->number / CASES_A_LINE)
    text_puts(out, "\ncases");
  text_printf(out, " %" PRIu64 "%s", failure->number, failure->sometimes ? "?" : "");
}

void baseline_print(const GateResults *census, Text *out) {
  text_printf(out,
              BASELINE_MAGIC " %d\n"
                             "# The cases that fail today; those with a ? only sometimes. Made by "
                             "'slotsmith gate --record'.\n"
                             "compiler %s\noptions %s\nprograms %" PRIu64 "\njudged %" PRIu64,
              FORMAT_VERSION, census->compiler, census->options, census->programs, census->judged);
  for (size_t i = 0; i < census->shipped.count; i++)
    text_printf(out, "%s\nshipped %s", i ? "" : "\n", census->shipped.items[i]);
  const Failure *failures = census->failures.items;
  for (size_t i = 0; i < census->failures.count; i++)
    put_failure(&failures[i], i ? &failures[i - 1] : NULL, out);
  text_puts(out, "\n\nend\n");
}

typedef struct {
  GateResults *census;
  Failure group; // its pass is null before the first
  bool has_begun, has_programs, has_judged, has_ended;
} Reader;

// Each of these returns what is wrong, or null.

static const char *read_version(Reader *reader, const char *keyword, const char *rest) {
  uint64_t *version = &reader->census->format;
  reader->has_begun = true;
  if (!string_equal(keyword, BASELINE_MAGIC) || !string_to_number(rest, version) || !*version)
    return "this is not a baseline; make one with 'slotsmith gate --record FILE'";
  return *version > FORMAT_VERSION ? "this baseline is from a newer slotsmith" : NULL;
}

static const char *read_group(Reader *reader, char *rest) {
  const char *verdict = strsep(&rest, " ");
  reader->group.pass = rest ? rest : "";
  return verdict_parse(verdict, &reader->group.verdict) ? NULL : "expected a verdict and a pass";
}

static const char *read_cases(Reader *reader, char *rest) {
  for (char *word; (word = strsep(&rest, " \t"));) {
    Failure failure = reader->group;
    size_t length = strlen(word);
    if ((failure.sometimes = length > 1 && word[length - 1] == '?'))
      word[length - 1] = '\0';
    if (length && !string_to_number(word, &failure.number))
      return "expected the numbers of cases";
    if (length)
      gate_results_add(reader->census, failure);
  }
  return NULL;
}

static const char *read_failures(Reader *reader, const char *keyword, char *rest) {
  if (!reader->group.pass)
    return "expected a 'fails' line first";
  if (string_equal(keyword, "cases"))
    return read_cases(reader, rest);
  Failure failure = reader->group;
  failure.name = rest;
  failure.sometimes = string_equal(keyword, "file?");
  gate_results_add(reader->census, failure);
  return NULL;
}

static const char *read_line(Reader *reader, const char *keyword, char *rest) {
  GateResults *census = reader->census;
  if (!reader->has_begun)
    return read_version(reader, keyword, rest);
  if (reader->has_ended)
    return "there is more after 'end'";
  if (string_equal(keyword, "fails"))
    return read_group(reader, rest);
  if (string_equal(keyword, "cases") || string_equal(keyword, "file") ||
      string_equal(keyword, "file?"))
    return read_failures(reader, keyword, rest);
  if (string_equal(keyword, "programs"))
    return (reader->has_programs = string_to_number(rest, &census->programs)) ? NULL
                                                                              : "expected a number";
  if (string_equal(keyword, "judged"))
    return (reader->has_judged = string_to_number(rest, &census->judged)) ? NULL
                                                                          : "expected a number";
  if (string_equal(keyword, "compiler"))
    census->compiler = rest;
  else if (string_equal(keyword, "options"))
    census->options = rest;
  else if (string_equal(keyword, "shipped"))
    LIST_PUSH(census->shipped, rest);
  else if (string_equal(keyword, "end"))
    reader->has_ended = true;
  else
    return string_starts_with(keyword, "<<<<<<<") ? "a merge conflict; record the baseline again"
                                                  : "a line that no baseline has";
  return NULL;
}

static const char *check_whole(const Reader *reader) {
  if (!reader->has_ended)
    return reader->has_begun ? "it is cut short: there is no 'end'" : "it is empty";
  bool has_header = reader->census->compiler && reader->census->options && reader->has_programs &&
                    reader->has_judged;
  return has_header ? NULL : "it lacks one of 'compiler', 'options', 'programs' and 'judged'";
}

bool baseline_parse(const char *path, const char *text, GateResults *census, Text *error) {
  Reader reader = {.census = census};
  const char *fault = NULL;
  size_t number = 0;
  for (char *unread = arena_strdup(&census->arena, text); !fault && unread && *unread; number++) {
    char *line = strsep(&unread, "\n");
    for (size_t length = strlen(line); length && strchr(" \t", line[length - 1]);)
      line[--length] = '\0';
    line += strspn(line, " \t");
    if (!*line || *line == '#')
      continue;
    char *rest = strchrnul(line, ' ');
    if (*rest)
      *rest++ = '\0';
    fault = read_line(&reader, line, rest);
  }
  if (fault || (fault = check_whole(&reader)))
    text_printf(error, "%s:%zu: %s", path, number ? number : 1, fault);
  return !fault;
}

bool baseline_read(const char *path, GateResults *census, Text *error) {
  Text text = {0};
  bool is_read = file_read(path, &text, error) && file_decode_text(path, &text, error) &&
                 baseline_parse(path, text_string(&text), census, error);
  text_free(&text);
  return is_read;
}
