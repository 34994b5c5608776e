// The client's side of harness/server/fork_server.h.
#ifndef HARNESS_COMPILER_SERVED_H
#define HARNESS_COMPILER_SERVED_H

#include "harness/coverage/breakpoints.h"
#include "harness/process/run_program.h"

// Lasts as long as the process that starts it, and serves all its later forks.
typedef struct {
  int socket;
  pid_t pid;
  LIST(CodeImage) images;
  Arena arena;
  // The fork that waits for the next run of `client`, if that is not 0:
  pid_t client, fork;
  int channel, streams[SPAWN_STREAMS], traps;
  unsigned runs;
} ForkServer;

// False when the program ends without becoming one.
bool served_start(ForkServer *server, const char *const *words, const char *const *variables,
                  double seconds);
// As program_run_within, but leaves the run's `tool` alone. False when the server is gone.
bool served_run(ForkServer *server, const char *const *words, const Text *input, SpawnLimits limits,
                ProgramRun *run);

#endif
