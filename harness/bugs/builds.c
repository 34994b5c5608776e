#include "harness/bugs/builds.h"

#include "support/files.h"
#include "support/shell_words.h"

#include <string.h>
#include <unistd.h>

// An external compiler is stored as its command, and then its version in parentheses.
static bool same_arguments(Arena *arena, const char *stored, const char *today) {
  while (!string_starts_with(stored, " (") && !string_starts_with(today, " (")) {
    const char *ours = shell_next_word(arena, &stored), *theirs = shell_next_word(arena, &today);
    if (!ours || !theirs || !string_equal(ours, theirs))
      return false;
  }
  return string_starts_with(stored, " (") && string_starts_with(today, " (");
}

bool builds_same_compiler(const char *stored, const char *today) {
  if (!strstr(stored, " (") || !strstr(today, " ("))
    return !strstr(stored, " (") && !strstr(today, " (");
  Arena arena = {0};
  const char *was = shell_next_word(&arena, &stored), *is = shell_next_word(&arena, &today);
  bool is_same = false;
  if (was && is) {
    bool same_name = string_equal(basename(was), basename(is));
    is_same = *was == '/' && access(was, F_OK) != 0
                  ? same_name
                  : (*was == '/' ? file_is_same(was, is) : same_name) &&
                        same_arguments(&arena, stored, today);
  }
  arena_free(&arena);
  return is_same;
}

static bool has_passed_since(const BuildResult *results, const BuildResult *finding) {
  for (const BuildResult *later = results; later <= finding; later++)
    if (verdict_is_judged(later->verdict) &&
        builds_same_compiler(finding->compiler, later->compiler))
      return later->verdict == VERDICT_OK;
  return false;
}

Standing builds_standing(Store *store, Arena *arena, int64_t bug, const char *compiler,
                         const char *build) {
  size_t count;
  const BuildResult *results = store_list_results(store, arena, bug, &count);
  Standing standing = {0};
  for (size_t i = 0; i < count; i++) {
    if (!results[i].found)
      continue;
    standing.finder = results[i].compiler;
    standing.is_finding_build |= string_equal(results[i].build, build);
    if (builds_same_compiler(results[i].compiler, compiler))
      standing.is_finder = true;
    else if (!has_passed_since(results, &results[i]))
      standing.still_failing = results[i].compiler;
  }
  standing.is_finder |= !standing.finder;
  return standing;
}
