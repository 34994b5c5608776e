// How a process that ran passes ended, whether a worker or an external compiler.
#ifndef HARNESS_COMPILER_DEATH_H
#define HARNESS_COMPILER_DEATH_H

#include "harness/compiler/outcome.h"
#include "harness/process/watchdog.h"

typedef struct {
  const char *program; // null for a worker, which is spoken of by its phase
  Phase phase;
  Exceeded exceeded;
  Limits limits;
  int signal, status; // the latter counts when the former is 0
  const char *log;
  const char *const *frames; // innermost first; null where there is no name
  size_t frame_count;
} Death;

// Killed, or held to a limit that is not slotsmith's, as under ulimit or a cluster's scheduler.
bool death_came_from_outside(const Death *death);
// Gives a crash or a hang in any phase, or `unsupported` for a death from outside. Whose fault it
// is, and in which pass and function, the caller decides.
void death_describe(const Death *death, Outcome *outcome);

#endif
