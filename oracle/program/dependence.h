// Which write each read of a run saw, summed up by statement.
#ifndef ORACLE_PROGRAM_DEPENDENCE_H
#define ORACLE_PROGRAM_DEPENDENCE_H

#include "support/arena.h"
#include "support/list.h"

#include <stdbool.h>
#include <stdint.h>

// All the ops that stem from one place in the text, as the copies in an unrolled loop do.
typedef struct {
  const char *op; // null for none
  unsigned line, column;
} Statement;

// From the write to the read: the difference of the loop's index, or without one, the iterations.
typedef struct {
  unsigned loop; // its line
  int64_t least, most;
} Distance;

typedef struct {
  Statement write, read; // no write: the run had not written what was read
  const char *memory;    // the first that it was seen in
  bool is_in_others;     // memory, as well
  uint64_t count;        // of executions of the read
  Distance *distances;   // in the loops around both, outermost first
  unsigned distance_count;
} Dependence;

// A zeroed one is empty.
typedef struct {
  LIST(Dependence) list;
  Arena arena;
} Dependences;

static inline void dependences_free(Dependences *dependences) {
  LIST_FREE(dependences->list);
  arena_free(&dependences->arena);
}

#endif
