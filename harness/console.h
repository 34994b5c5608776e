// What a campaign prints. Bugs and the summary go to standard output, progress to standard error.
#ifndef HARNESS_CONSOLE_H
#define HARNESS_CONSOLE_H

#include "harness/ledger.h"
#include "harness/schedule.h"

typedef struct {
  const Schedule *schedule;
  Store *store;
  const char *database;
  bool json;
  bool live;        // standard error is a terminal, so progress is one line that is redrawn
  bool line_drawn;  // and must be erased before anything else is printed
  double last_line; // in the campaign's seconds
} Console;

Console console_start(const Schedule *schedule, Store *store, const char *database, bool json);
// Call often: it prints when a line is due.
void console_progress(Console *console, const CampaignCounts *counts);
// Requires a bug that is in the store.
void console_announce(Console *console, const SeenBug *seen);
void console_fault(Console *console, uint64_t number, const char *error);
void console_summary(Console *console, const CampaignCounts *counts, const Ledger *ledger,
                     bool interrupted);

#endif
