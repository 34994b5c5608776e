// Runs another program under a guard: a small process that holds it, and all that it starts, to
// their limits, and ends them all when the program ends or the caller does, even by SIGKILL.
#ifndef HARNESS_PROCESS_SPAWN_H
#define HARNESS_PROCESS_SPAWN_H

#include "support/limits.h"

#include <stdbool.h>
#include <sys/types.h>

enum { SPAWN_STREAMS = 3 };

typedef struct {
  double seconds;     // of CPU time and sleep, or 0 for no limit; waiting for a busy core is free
  uint64_t megabytes; // resident; 0 for no limit
  uint64_t output_bytes; // in any one file; 0 for no limit
} SpawnLimits;

typedef struct {
  int start_error; // an errno when the program could not be started, else 0
  int status;      // as from waitpid
  Exceeded exceeded;
} SpawnReport;

typedef struct {
  pid_t pid;
  SpawnReport *report; // shared with the guard
} Spawned;

enum { SPAWN_TICK_MILLISECONDS = 50 };

// What one run has used. Set the first three fields.
typedef struct {
  pid_t program;
  const int *streams;
  SpawnLimits limits;
  double first_tick, cpu_before, asleep;
} SpawnMeter;

// Call after each tick for which the program has run. The first tick is free.
Exceeded spawn_meter_tick(SpawnMeter *meter);
bool spawn_meter_has_flooded(const SpawnMeter *meter);

// Runs the file `first_choice` if there is one, else looks for words[0] as a shell would.
// The streams become its standard input, output and error. `variables` are NAME=VALUE, up to a
// null, and may be null.
Spawned spawn_start(const char *first_choice, const char *const *words,
                    const char *const *variables, const int streams[SPAWN_STREAMS],
                    SpawnLimits limits);
// Waits for the end without collecting it. A signal that the caller handles ends the wait too.
void spawn_await(const Spawned *guard);
// Ends the program now, if it still runs.
void spawn_stop(const Spawned *guard);
// Waits until nothing is left of the program. Call it once for each guard.
SpawnReport spawn_finish(Spawned *guard);

#endif
