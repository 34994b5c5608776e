// Which of a run's failures a baseline lists. A generated case goes by its number, and a file's by
// the text of its section; before format 3, by its path and line.
#ifndef HARNESS_GATE_MATCH_H
#define HARNESS_GATE_MATCH_H

#include "harness/gate/results.h"

typedef enum {
  MATCH_NONE,
  MATCH_SAME,
  MATCH_EDITED, // its section is new, and fails as one did that its file has lost
} Match;

typedef struct {
  Match *today;   // for each of the run's failures
  bool *is_fixed; // for each of the baseline's
} Matches;

// The result lives in the arena.
Matches match_failures(Arena *arena, const GateResults *baseline, const GateResults *today,
                       const GateResults *unjudged);

#endif
