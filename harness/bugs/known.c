#include "harness/bugs/known.h"

#include "harness/input/run_lines.h"
#include "harness/sandbox/second_compiler.h"
#include "support/map.h"
#include "triage/group/known_causes.h"
#include "triage/group/symptom.h"

#include <string.h>

// The files are tiny, so a pass that needs longer than this hangs.
#define CPU_SECONDS 0.5
enum { HEAPS = 3 };

struct KnownBugs {
  Sandbox *sandbox;
  JudgeOptions options;
  Map failures; // by a file's text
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
  map_free(&known->failures);
  arena_free(&known->arena);
  free(known);
}

// The file's provisional signature on this compiler, or "" where it does not fail. A use after free
// strikes or not by what the heap holds.
static const char *failure_of(KnownBugs *known, const KnownCause *cause, bool as_regression) {
  void **failure =
      &map_slot(&known->failures, hash_combine(pointer_key(cause->text), as_regression))->pointer;
  if (*failure)
    return *failure;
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
  Text signature = {0};
  if (finding && (!as_regression || second_compiler_passes(finding)))
    symptom_signature(finding->verdict, text_string(&finding->pass), text_string(&finding->symptom),
                      &signature);
  *failure = arena_strdup(&known->arena, text_string(&signature));
  text_free(&signature);
  reply_free(&reply);
  return *failure;
}

// No file can state how it dies on each build, so the pass's files are asked.
static bool is_cause(KnownBugs *known, const KnownCause *cause, const char *signature,
                     bool as_regression) {
  if (string_equal(cause->signature, signature))
    return *failure_of(known, cause, as_regression);
  return symptom_is_of_one_build(signature) &&
         !strncmp(cause->signature, signature, strcspn(signature, "|") + 1) &&
         string_equal(failure_of(known, cause, as_regression), signature);
}

const char *known_bugs_find(KnownBugs *known, const char *signature) {
  const KnownCauses *shipped = known_causes_shipped();
  const char *found = NULL, *untagged = store_untagged(&known->arena, signature);
  for (size_t i = 0; i < shipped->causes.count; i++) {
    const KnownCause *cause = &shipped->causes.items[i];
    if (!(found && strstr(found, cause->file)) &&
        is_cause(known, cause, untagged, store_is_regression(signature)))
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
