// What a campaign prints. Bugs and the summary go to standard output, progress to standard error.
#ifndef HARNESS_CAMPAIGN_CONSOLE_H
#define HARNESS_CAMPAIGN_CONSOLE_H

#include "harness/campaign/progress_line.h"
#include "harness/campaign/tally.h"
#include "harness/worker/schedule.h"

typedef struct {
  const Schedule *schedule;
  Store *store;
  int64_t campaign;
  uint64_t seed;     // the one that repeats it
  uint64_t retested; // bugs, before it began
  const char *database;
  Map announced; // the ids of bugs
  bool json;
  bool quiet; // nothing goes to standard output
  ProgressLine progress;
} Console;

Console console_start(const Schedule *schedule, Store *store, int64_t campaign,
                      const char *database, bool json);
void console_free(Console *console);
// Call often: it prints when a line is due.
void console_progress(Console *console, const CampaignCounts *counts);
// Names a stored bug once: in JSON at once, and otherwise only when it is settled as new or as a
// regression. Returns whether it is reduced.
bool console_announce(Console *console, int64_t id);
// Says what a reduction gave, and what became of its provisional row, unless that is 0.
void console_reduced(Console *console, int64_t provisional, int64_t id);
void console_fault(Console *console, const char *command, const char *error);
void console_summary(Console *console, const CampaignCounts *counts, const Tally *tally,
                     bool interrupted);

#endif
