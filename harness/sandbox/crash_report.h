// Turns a dead worker's watch, wait status and log into an outcome.
#ifndef HARNESS_SANDBOX_CRASH_REPORT_H
#define HARNESS_SANDBOX_CRASH_REPORT_H

#include "harness/compiler/outcome.h"
#include "harness/process/watchdog.h"
#include "support/arena.h"
#include "support/map.h"

// A cache of frame names, for workers forked from this process. A zeroed one is ready.
typedef struct {
  Map names; // address -> name in `arena`, or null
  Arena arena;
} CrashReport;

// See death_describe.
void crash_report_examine(CrashReport *report, const Watchdog *watch, int status, const char *log,
                          Outcome *outcome);
void crash_report_free(CrashReport *report);

#endif
