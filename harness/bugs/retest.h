// Runs the stored bugs on today's compiler, and updates their statuses and names.
#ifndef HARNESS_BUGS_RETEST_H
#define HARNESS_BUGS_RETEST_H

#include "harness/bugs/stored_case.h"

typedef enum {
  RETEST_STILL_FAILS,
  RETEST_CAME_BACK,
  RETEST_NOW_FIXED,
  RETEST_PASSES,
  RETEST_NOT_JUDGED,
  RETEST_RESULT_COUNT,
} RetestResult;
const char *retest_result_name(RetestResult result);

// Everything is borrowed.
typedef struct {
  MlirContext context;
  Store *store;
  JudgeOptions options; // the compilers, and the settings that override the stored ones
  // The one that is starting, or 0. Its options for judging are for its own cases, not for these.
  int64_t campaign;
  bool only_due;
  // May be null. `detail` says why, and may be empty; `failing` is null unless a case fails.
  void (*on_result)(const void *listener, const Bug *bug, RetestResult result, const char *detail,
                    const StoredCase *failing);
  const void *listener;
} RetestRequest;

typedef struct {
  uint64_t bugs, results[RETEST_RESULT_COUNT];
  bool finding, finding_came_back;
  bool regression; // a finding that the second compiler passes
} RetestTotals;

RetestTotals retest_run(const RetestRequest *request);
void retest_print_totals(const RetestTotals *totals, FILE *stream);

#endif
