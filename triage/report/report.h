// One HTML page that needs nothing else: the database as JSON, under the script that draws it.
#ifndef TRIAGE_REPORT_REPORT_H
#define TRIAGE_REPORT_REPORT_H

#include "triage/store/store.h"

typedef struct {
  const char *database; // its path, for commands
  // Appends the members that `show --json` has for the case.
  void (*put_view)(void *viewer, const Bug *bug, const StoredCase *found, Text *out);
  void *viewer;
} ReportSetup;

// Appends the page, and returns how many bugs it has.
size_t report_put_page(Store *store, const ReportSetup *setup, Text *out);

#endif
