#include "harness/bugs/known.h"

#include "harness/process/heap_shuffle.h"
#include "support/files.h"
#include "support/folder.h"
#include "support/installation.h"

#include <string.h>

#define FOLDER "corpus/failing"
// The files are tiny, so a pass that needs longer than this hangs.
#define CPU_SECONDS 0.5
enum { HEAPS = 3 };

typedef enum { UNTRIED, FAILS, PASSES } Standing;

typedef struct {
  const char *name, *text;
  Standing standing;
} KnownBug;

struct KnownBugs {
  MlirContext context;
  Limits limits;
  LIST(KnownBug) bugs;
  Arena arena;
};

KnownBugs *known_bugs_load(MlirContext context, Limits limits) {
  KnownBugs *known = xcalloc(1, sizeof *known);
  known->context = context;
  known->limits = limits;
  known->limits.cpu_seconds = CPU_SECONDS;
  const char *folder = installation_data_file(&known->arena, FOLDER);
  Paths paths = {0};
  if (folder)
    folder_list(&known->arena, folder, &paths);
  for (size_t i = 0; i < paths.count; i++) {
    Text text = {0}, error = {0};
    if (file_read(paths.items[i], &text, &error))
      LIST_PUSH(
          known->bugs,
          (KnownBug){arena_printf(&known->arena, FOLDER "%s", paths.items[i] + strlen(folder)),
                     arena_printf(&known->arena, "\n%s\n", text_string(&text)), UNTRIED});
    else
      notice("%s", text_string(&error));
    text_free(&text);
    text_free(&error);
  }
  LIST_FREE(paths);
  return known;
}

void known_bugs_destroy(KnownBugs *known) {
  LIST_FREE(known->bugs);
  arena_free(&known->arena);
  free(known);
}

// The rest of the first line with this label, or null.
static const char *stated(KnownBugs *known, const KnownBug *bug, const char *label) {
  const char *line = strstr(bug->text, label);
  if (!line)
    return NULL;
  line += strlen(label);
  return arena_printf(&known->arena, "%.*s", (int)strcspn(line, "\n"), line);
}

static bool fails_on_heap(KnownBugs *known, const Job *job, unsigned heap_number) {
  Sandbox *sandbox = sandbox_create(known->context, known->limits, SANDBOX_FRESH);
  Reply reply = {0};
  Heap heap = heap_shuffle(heap_number);
  sandbox_run(sandbox, job, &reply);
  heap_restore(&heap);
  bool fails = false;
  for (size_t i = 0; i < reply.outcomes.count; i++)
    fails |= verdict_is_finding(reply.outcomes.items[i].verdict);
  reply_free(&reply);
  sandbox_destroy(sandbox);
  return fails;
}

// A use after free strikes or not by what the heap holds.
static bool still_fails(KnownBugs *known, KnownBug *bug) {
  if (bug->standing != UNTRIED)
    return bug->standing == FAILS;
  Job job = {.kind = JOB_JUDGE,
             .name = bug->name,
             .pipeline = stated(known, bug, "\n" PIPELINE_LABEL " ")};
  text_puts(&job.source, bug->text);
  bug->standing = PASSES;
  for (unsigned heap = 0; job.pipeline && heap < HEAPS && bug->standing == PASSES; heap++)
    bug->standing = fails_on_heap(known, &job, heap) ? FAILS : PASSES;
  text_free(&job.source);
  return bug->standing == FAILS;
}

const char *known_bugs_find(KnownBugs *known, const char *signature) {
  Text line = {0};
  text_printf(&line, "\n// signature: %s\n", signature);
  const char *found = NULL;
  for (KnownBug *bug = known->bugs.items; bug < known->bugs.items + known->bugs.count; bug++) {
    if (!strstr(bug->text, text_string(&line)) || !still_fails(known, bug))
      continue;
    const char *report = stated(known, bug, "\n// upstream: ");
    found = arena_printf(&known->arena, "%s%s%s%s%s", found ? found : "", found ? " " : "",
                         bug->name, report ? " " : "", report ? report : "");
  }
  text_free(&line);
  return found;
}

void known_bugs_mark(KnownBugs *known, Store *store, int64_t id) {
  Arena arena = {0};
  Bug bug;
  const char *files =
      store_find_bug(store, &arena, id, &bug) && bug.reduced && store_is_unmarked(store, bug.id)
          ? known_bugs_find(known, bug.signature)
          : NULL;
  if (files)
    store_mark_shipped(store, bug.id, files);
  arena_free(&arena);
}
