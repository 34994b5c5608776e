// One HTML page that needs nothing else: the database as JSON, under the script that draws it.
#ifndef TRIAGE_REPORT_REPORT_H
#define TRIAGE_REPORT_REPORT_H

#include "triage/store/store.h"

typedef struct {
  const char *database; // its path, for commands
  const char *compiler; // the one that `transform` runs
  // Appends what the passes make of the form. On false it has appended why there is no output.
  bool (*transform)(void *runner, const CaseForm *form, Text *out);
  // The stock tool that reads the form; null when only slotsmith has its passes.
  const char *(*tool_for)(const CaseForm *form);
  void *runner;
} ReportSetup;

// Appends the page, and returns how many bugs it has.
size_t report_put_page(Store *store, const ReportSetup *setup, Text *out);

#endif
