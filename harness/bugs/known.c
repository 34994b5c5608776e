#include "harness/bugs/known.h"

#include "harness/input/run_lines.h"
#include "harness/sandbox/second_compiler.h"
#include "support/map.h"
#include "triage/group/known_causes.h"

#include <string.h>

// The files are tiny, so a pass that needs longer than this hangs.
#define CPU_SECONDS 0.5
enum { HEAPS = 3 };

typedef enum { UNTRIED, FAILS, PASSES } Showing;

struct KnownBugs {
  Sandbox *sandbox;
  JudgeOptions options;
  Map showings; // by a file's text
  Arena arena;
};

KnownBugs *known_bugs_load(MlirContext context, const JudgeOptions *options) {
  KnownBugs *known = xcalloc(1, sizeof *known);
  known->sandbox = sandbox_create(context, SANDBOX_FRESH);
  known->options.compiler = options->compiler;
  known->options.second = options->second;
  known->options.settings.limits = (Limits){CPU_SECONDS, options->settings.limits.megabytes};
  return known;
}

void known_bugs_destroy(KnownBugs *known) {
  sandbox_destroy(known->sandbox);
  map_free(&known->showings);
  arena_free(&known->arena);
  free(known);
}

// A use after free strikes or not by what the heap holds.
static bool still_fails(KnownBugs *known, const KnownCause *cause, bool as_regression) {
  uint64_t *showing =
      &map_slot(&known->showings, hash_combine(pointer_key(cause->text), as_regression))->number;
  if (*showing != UNTRIED)
    return *showing == FAILS;
  Case input = {.name = cause->file,
                .source = {.data = (char *)cause->text, .length = strlen(cause->text)},
                .pipeline = pipeline_in_source(&known->arena, cause->text),
                .options = known->options};
  Reply reply = {0};
  for (unsigned heap = 0; input.pipeline && heap < HEAPS && !reply_first_finding(&reply); heap++)
    sandbox_judge(known->sandbox, &input, heap, &reply);
  if (as_regression)
    second_compiler_compare(known->sandbox, &input, &reply);
  const Outcome *finding = reply_first_finding(&reply);
  *showing = finding && (!as_regression || second_compiler_passes(finding)) ? FAILS : PASSES;
  reply_free(&reply);
  return *showing == FAILS;
}

const char *known_bugs_find(KnownBugs *known, const char *signature) {
  const KnownCauses *shipped = known_causes_shipped();
  const char *found = NULL, *untagged = store_untagged(&known->arena, signature);
  for (size_t i = 0; i < shipped->causes.count; i++) {
    const KnownCause *cause = &shipped->causes.items[i];
    if (string_equal(cause->signature, untagged) &&
        still_fails(known, cause, store_is_regression(signature)))
      found = arena_printf(&known->arena, "%s%s%s%s%s", found ? found : "", found ? " " : "",
                           cause->file, cause->upstream ? " " : "",
                           cause->upstream ? cause->upstream : "");
  }
  return found;
}

void known_bugs_mark(KnownBugs *known, Store *store, int64_t id, const char *alias) {
  Arena arena = {0};
  Bug bug;
  if (store_find_bug(store, &arena, id, &bug) && bug.reduced && store_is_unmarked(store, bug.id)) {
    const char *files = known_bugs_find(known, bug.signature);
    if (files || (alias && (files = known_bugs_find(known, alias))))
      store_mark_shipped(store, bug.id, files);
  }
  arena_free(&arena);
}
