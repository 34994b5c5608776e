// All that `show` and the report tell of a bug beyond its row.
#ifndef HARNESS_BUGS_VIEW_H
#define HARNESS_BUGS_VIEW_H

#include "harness/sandbox/sandbox.h"
#include "triage/store/store.h"

typedef struct {
  Store *store;
  const char *database; // its path, for commands
  JudgeOptions options; // with the compiler that is at hand
  MlirContext context;  // owned; null until an output has to be made
  Arena arena;
} Viewer;

// Lives in the viewer's arena.
typedef struct {
  const StoredCase *found;
  const CaseForm *form;
  const char *commands;                      // lines that reproduce it
  const char *after, *absence;               // what the passes make of the case; or null, and why
  const char *cause, *cause_file, *upstream; // the corpus's words for it; each may be null
  const BuildResult *builds;
  size_t build_count;
} BugView;

BugView view_of_bug(Viewer *viewer, const Bug *bug, const StoredCase *found, const CaseForm *form);
// Appends members to an open object.
void view_put_json(const BugView *view, Text *out);
void viewer_free(Viewer *viewer);

#endif
