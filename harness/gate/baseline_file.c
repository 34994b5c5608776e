#include "harness/gate/baseline_file.h"

#include "generators/choices/recipe.h"
#include "support/files.h"

#include <inttypes.h>
#include <string.h>

// A line holds a fixed range of cases, so that a change to one case changes one line.
enum { CASES_A_LINE = 2000 };

static void put_failure(const Failure *failure, const Failure *previous, Text *out) {
  bool opens_group = !previous || previous->verdict != failure->verdict ||
                     !string_equal(previous->pass, failure->pass);
  if (opens_group)
    text_printf(out, "\n\nfails %s %s", verdict_name(failure->verdict), failure->pass);
  if (failure->name) {
    text_printf(out, "\nfile%s %" PRIx64 " %s", failure->sometimes ? "?" : "", failure->section,
                failure->name);
    return;
  }
  if (opens_group || previous->name ||
      previous->number / CASES_A_LINE != failure->number / CASES_A_LINE)
    text_puts(out, "\ncases");
  text_printf(out, " %" PRIu64 "%s", failure->number, failure->sometimes ? "?" : "");
}

void baseline_print(const GateResults *results, Text *out) {
  text_printf(out,
              BASELINE_MAGIC " %d\n"
                             "# The cases that fail today; those with a ? only sometimes. Made by "
                             "'slotsmith gate --record'.\n"
                             "compiler %s\noptions %s\n",
              BASELINE_FORMAT, results->compiler, results->options);
  if (results->limits)
    text_printf(out, "limits %s\n", results->limits);
  text_printf(out,
              "generators %" PRIu64 "\noracle %" PRIu64 "\nprograms %" PRIu64 "\ntotal %" PRIu64
              "\njudged %" PRIu64,
              results->generators, results->oracle, results->programs, results->cases,
              results->judged);
  for (size_t i = 0; i < results->files.count; i++)
    text_printf(out, "%s\n%s %s\nsections%s", i ? "" : "\n",
                results->is_shipped ? "shipped" : "ran", results->files.items[i].name,
                results->files.items[i].sections);
  const Failure *failures = results->failures.items;
  for (size_t i = 0; i < results->failures.count; i++)
    put_failure(&failures[i], i ? &failures[i - 1] : NULL, out);
  text_puts(out, "\n\nend\n");
}

typedef struct {
  GateResults *results;
  Failure group; // its pass is null before the first
  bool has_begun, has_ended;
  unsigned numbers; // a bit for each that was read
} Reader;

// Each of these returns what is wrong, or null.

static const char *read_version(Reader *reader, const char *keyword, const char *rest) {
  uint64_t *version = &reader->results->format;
  reader->has_begun = true;
  reader->results->generators = reader->results->oracle = 1; // before format 3
  if (!string_equal(keyword, BASELINE_MAGIC) || !string_to_number(rest, version) || !*version)
    return "this is not a baseline; make one with 'slotsmith gate --record FILE'";
  return *version > BASELINE_FORMAT ? "this baseline is from a newer slotsmith" : NULL;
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
      gate_results_add(reader->results, failure);
  }
  return NULL;
}

static bool parse_hash(const char *word, uint64_t *hash) {
  *hash = strtoull(word, NULL, 16);
  return *word && !word[strspn(word, "0123456789abcdef")];
}

static const char *read_sections(Reader *reader, char *rest) {
  if (!reader->results->files.count)
    return "expected a 'ran' or 'shipped' line first";
  uint64_t section;
  for (const char *word; *rest && (word = strtok_r(rest, " ", &rest));) {
    if (!parse_hash(word, &section))
      return "expected the hashes of sections";
    gate_results_add_section(reader->results, section);
  }
  return NULL;
}

// Before format 3 a path was written as it was typed.
static const char *tidy_name(Arena *arena, const char *name) {
  const char *end = strstr(name, ".mlir");
  end = end ? end : strchrnul(name, ' ');
  return arena_printf(arena, "%s%s",
                      path_tidy(arena, arena_strndup(arena, name, (size_t)(end - name))), end);
}

static const char *read_failures(Reader *reader, const char *keyword, char *rest) {
  if (!reader->group.pass)
    return "expected a 'fails' line first";
  if (string_equal(keyword, "cases"))
    return read_cases(reader, rest);
  Failure failure = reader->group;
  bool has_hash = reader->results->format >= 3;
  if (has_hash && (!parse_hash(strsep(&rest, " "), &failure.section) || !rest))
    return "expected the hash of a section, and a name";
  failure.name = has_hash ? rest : tidy_name(&reader->results->arena, rest);
  failure.sometimes = string_equal(keyword, "file?");
  gate_results_add(reader->results, failure);
  return NULL;
}

static const char *read_line(Reader *reader, const char *keyword, char *rest) {
  GateResults *results = reader->results;
  if (!reader->has_begun)
    return read_version(reader, keyword, rest);
  if (reader->has_ended)
    return "there is more after 'end'";
  if (string_equal(keyword, "fails"))
    return read_group(reader, rest);
  if (string_equal(keyword, "cases") || string_equal(keyword, "file") ||
      string_equal(keyword, "file?"))
    return read_failures(reader, keyword, rest);
  if (string_equal(keyword, "sections"))
    return read_sections(reader, rest);
  const char *const keywords[] = {"programs", "judged", "generators", "oracle", "total"};
  uint64_t *numbers[] = {&results->programs, &results->judged, &results->generators,
                         &results->oracle, &results->cases};
  for (size_t i = 0; i < COUNT_OF(keywords); i++)
    if (string_equal(keyword, keywords[i])) {
      reader->numbers |= 1U << i;
      if (!string_to_number(rest, numbers[i]) || !results->generators)
        return "expected a number";
      return results->generators > GENERATOR_VERSION ? "this baseline is from a newer slotsmith"
                                                     : NULL;
    }
  results->is_shipped |= string_equal(keyword, "shipped");
  if (string_equal(keyword, "compiler"))
    results->compiler = rest;
  else if (string_equal(keyword, "options"))
    results->options = rest;
  else if (string_equal(keyword, "limits"))
    results->limits = rest;
  else if (string_equal(keyword, "shipped") || string_equal(keyword, "ran"))
    gate_results_add_file(results, rest);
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
  const GateResults *results = reader->results;
  if (!results->compiler || !results->options || (reader->numbers & 3) != 3)
    return "it lacks one of 'compiler', 'options', 'programs' and 'judged'";
  return results->format >= 3 && reader->numbers != 31
             ? "it lacks one of 'generators', 'oracle' and 'total'"
             : NULL;
}

bool baseline_parse(const char *path, const char *text, GateResults *results, Text *error) {
  Reader reader = {.results = results};
  const char *fault = NULL;
  size_t number = 0;
  for (char *unread = arena_strdup(&results->arena, text); !fault && unread && *unread; number++) {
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

bool baseline_read(const char *path, GateResults *results, Text *error) {
  Text text = {0};
  bool is_read = file_read(path, &text, error) && file_decode_text(path, &text, error) &&
                 baseline_parse(path, text_string(&text), results, error);
  text_free(&text);
  return is_read;
}
