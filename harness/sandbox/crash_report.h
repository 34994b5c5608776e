// Turns a dead worker's watch, wait status and log into an outcome.
#ifndef HARNESS_SANDBOX_CRASH_REPORT_H
#define HARNESS_SANDBOX_CRASH_REPORT_H

#include "harness/compiler/outcome.h"
#include "harness/process/watchdog.h"

// Requires a worker that was forked from this process. See death_describe.
void crash_report_examine(const Watchdog *watch, int status, const char *log, Outcome *outcome);

#endif
