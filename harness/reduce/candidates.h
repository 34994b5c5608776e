// Tries several candidate programs at once, each in a sandbox of its own.
#ifndef HARNESS_REDUCE_CANDIDATES_H
#define HARNESS_REDUCE_CANDIDATES_H

#include "harness/sandbox/sandbox.h"
#include "triage/reduce/reducer.h"

typedef struct {
  Sandbox *sandboxes[REDUCER_MAX_WIDTH]; // owned
  Reply replies[REDUCER_MAX_WIDTH];
  unsigned width;
  SandboxMode mode;
} Candidates;

// Takes at most REDUCER_MAX_WIDTH of the jobs.
void candidates_open(Candidates *candidates, MlirContext context, SandboxMode mode, unsigned jobs);
void candidates_close(Candidates *candidates);
// Does the job on each source, and leaves the replies in their order.
void candidates_run(Candidates *candidates, JobKind kind, Case input, const Text *sources,
                    size_t count);

enum { SCRIPT_SECONDS = 300 };

// Gives the script each text as a file in the folder, all at once. Returns the index of the first
// for which it exits with 0, or `count`; an empty text is passed over. A script that cannot be
// started ends the process, and one that runs for longer than SCRIPT_SECONDS is killed.
size_t candidates_run_script(const char *script, const char *folder, const Text *texts,
                             size_t count);

#endif
