// What `check` says on standard error beside its verdicts: its progress, and the totals.
#ifndef HARNESS_CLI_CHECK_SUMMARY_H
#define HARNESS_CLI_CHECK_SUMMARY_H

#include "harness/campaign/progress_line.h"
#include "harness/campaign/tally.h"
#include "harness/sandbox/job.h"

typedef struct {
  Tally tally;
  uint64_t thin; // verdicts of `ok` that rest on under a quarter of their inputs
  double start;
  ProgressLine line;
} CheckSummary;

CheckSummary check_summary_start(void);
void check_summary_add(CheckSummary *summary, const char *path, const Reply *reply);
// `file` counts from 1.
void check_summary_show_progress(CheckSummary *summary, const char *path, size_t file, size_t files,
                                 Progress functions);
// Prints the totals, unless there was at most one verdict, and frees the summary.
void check_summary_finish(CheckSummary *summary);

#endif
