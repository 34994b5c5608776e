// Block coverage of the passes in an uninstrumented MLIR, by one-shot breakpoints.
// What has been reached is shared with every later fork.
#ifndef HARNESS_COVERAGE_BREAKPOINTS_H
#define HARNESS_COVERAGE_BREAKPOINTS_H

#include "harness/coverage/pass_code.h"
#include "harness/coverage/signals.h"
#include "support/text.h"

#include <sys/types.h>

typedef struct Breakpoints Breakpoints;

// Finds the blocks, as pass_code_find does. This process's own code stays as it is, and so does
// that of any fork which does not enter. Null, with the reason appended, where this cannot work.
// One a process.
Breakpoints *breakpoints_create(const char *passes, Text *why_not);
// The same in a fork server that has loaded these files.
Breakpoints *breakpoints_create_in(const char *passes, pid_t server, const CodeImage *images,
                                   size_t count, Text *why_not);
void breakpoints_destroy(Breakpoints *blocks);

// Call once in a process that runs passes, after watchdog_arm: from now on it meets the
// breakpoints.
void breakpoints_enter(Breakpoints *blocks);
// For a run in that server: the file of traps if this process has entered them, else -1; and the
// key that they are credited to.
int breakpoints_entered_in(pid_t server, uint64_t *key);
// Blocks that this process is the first to reach from now on are credited to the input's hash.
void breakpoints_begin_input(Breakpoints *blocks, uint64_t input);
// Raises a counter for each block that is credited to that input, by any process at any time. So an
// input that runs again gives the same signals, although its breakpoints are gone. Where there are
// more blocks than counters, each credited input has one counter instead.
void breakpoints_raise(const Breakpoints *blocks, uint64_t input, Signals *signals);
// Sets every breakpoint again and drops all credit, so that the next input shows all that it
// reaches. Requires that no other process is running a pass.
void breakpoints_rearm(Breakpoints *blocks);

const PassCode *breakpoints_code(const Breakpoints *blocks);
// By any process. The index is into the code's blocks.
bool breakpoints_reached(const Breakpoints *blocks, size_t index);
size_t breakpoints_reached_count(const Breakpoints *blocks);

#endif
