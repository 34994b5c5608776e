#include "triage/group/title.h"

#include <regex.h>
#include <string.h>

enum { MOST_GROUPS = 5, DIAGNOSTIC_BYTES = 100 };

#define OP "([[:alnum:]_]+\\.[[:alnum:]_.]+)"

// The first row whose pattern fits the symptom gives the title. $1 is the pattern's first group.
static const struct {
  const char *pattern, *title;
} phrases[] = {
    {"^" OP " saw no write, now sees " OP, "$1 reads a $2 that it did not read before"},
    {"^" OP " saw " OP ", now sees ", "$1 misses an earlier $2"},
    {"^" OP " saw .*, now other bytes", "$1 reads the wrong bytes"},
    {"^" OP " saw .*, now (poison|undef) as", "$1 is replaced by $2"},
    {"^" OP " saw .*, now the value of an older " OP, "$1 gets the value of the wrong $2"},
    {"^" OP " saw " OP ", now " OP " of no write", "$1 is replaced by a read that misses a $2"},
    {"^" OP " saw .*, now " OP " of ", "$1 is replaced by a $2 of another value"},
    {"^" OP " saw no write, ", "$1 is replaced by a value that memory did not hold"},
    {"^" OP " saw " OP ", ", "$1 is replaced by a value other than what $2 wrote"},
    {"^no load, .*, now (poison|undef) as", "a defined value becomes $1"},
    {"^no load, .*, now " OP " of ", "a value is replaced by a $1 of another"},
    {"^no load, |^wrong value$", "a value is computed wrongly"},
    {"^last written by nothing, now by nothing|^wrong memory$",
     "memory ends up with a wrong value"},
    {"^last written by nothing, now by " OP, "$1 writes memory that was left alone"},
    {"^last written by " OP ", now by nothing", "the write of $1 is lost"},
    {"^last written by " OP ", now by \\1$", "$1 leaves a wrong value in memory"},
    {"^last written by " OP ", now by " OP, "the write of $1 gives way to that of $2"},
    {"^a volatile load now", "a volatile load reads a wrong value"},
    {"^effects differ$", "a call or a volatile access is lost, added or reordered"},
    {"^memory freed$", "memory is freed that the caller still owns"},
    {"^never ends$", "the output never terminates"},
    {"^new UB: index ", "the output has an index out of bounds"},
    {"^new UB: (an? [^:]*(failed|reached|overlaps itself or).*)", "in the output, $1"},
    {"^new UB: (an? [^:]*)", "the output has $1"},
    {"^new UB: (.*)", "the output has undefined behaviour: $1"},
    {"^the output is corrupt$", "the pass leaves corrupt IR"},
    {"^dies with no named frame$", "the pass crashes"},
    {"^in (.*) from (.*)", "crash in $1, called from $2"},
    {"^in (.*)", "crash in $1"},
};

static bool put_phrase(const char *pattern, const char *title, const char *subject, Text *out) {
  regex_t compiled;
  regmatch_t groups[MOST_GROUPS];
  if (regcomp(&compiled, pattern, REG_EXTENDED) != 0)
    die_internal("a title's pattern is malformed: %s", pattern);
  bool fits = regexec(&compiled, subject, MOST_GROUPS, groups, 0) == 0;
  regfree(&compiled);
  for (const char *at = title; fits && *at; at++) {
    if (*at != '$') {
      text_putc(out, *at);
      continue;
    }
    regmatch_t group = groups[*++at - '0'];
    // An op's name starts with its dialect's, which is read as a word.
    if (out->length > 2 && string_equal(out->data + out->length - 3, " a ") &&
        strchr("aeiou", subject[group.rm_so])) {
      text_truncate(out, out->length - 1);
      text_puts(out, "n ");
    }
    text_append(out, subject + group.rm_so, (size_t)(group.rm_eo - group.rm_so));
  }
  return fits;
}

// The verifier's own words, which are what a maintainer searches for.
static void put_diagnostic(const char *detail, Text *out) {
  const char *label = strstr(detail, "error: ");
  const char *message = label ? label + strlen("error: ") : detail;
  size_t length = strcspn(message, "\n"), shown = length;
  if (length > DIAGNOSTIC_BYTES)
    for (shown = DIAGNOSTIC_BYTES; shown && message[shown] != ' ';)
      shown--;
  text_printf(out, "%.*s%s", (int)shown, message, shown < length ? " ..." : "");
}

void title_of_failure(const Evidence *evidence, Text *out) {
  if (evidence->verdict == VERDICT_INVALID_IR && *evidence->detail) {
    put_diagnostic(evidence->detail, out);
    return;
  }
  for (size_t i = 0; i < COUNT_OF(phrases); i++)
    if (put_phrase(phrases[i].pattern, phrases[i].title, evidence->symptom, out))
      return;
  text_puts(out, evidence->symptom);
}
