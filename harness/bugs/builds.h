// A bug's results on the builds of several compilers. A compiler is the linked MLIR, or a command:
// it stays the same when it is rebuilt.
#ifndef HARNESS_BUGS_BUILDS_H
#define HARNESS_BUGS_BUILDS_H

#include "triage/store/store.h"

// Takes a stored name and today's, as compiler_version gives them. A tool that has left its old
// place is known by its file's name.
bool builds_same_compiler(const char *stored, const char *today);

typedef struct {
  bool is_finder;            // a campaign on today's compiler found the bug
  bool is_finding_build;     // even on this very build
  const char *still_failing; // another finder, which has not been seen to pass since; or null
  const char *finder;        // any of them
} Standing;
Standing builds_standing(Store *store, Arena *arena, int64_t bug, const char *compiler,
                         const char *build);

#endif
