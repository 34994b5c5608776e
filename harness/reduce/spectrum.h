// Spectrum-based fault localization: the pass's code that a reduced case runs, against what the
// candidates ran that were like it and passed.
#ifndef HARNESS_REDUCE_SPECTRUM_H
#define HARNESS_REDUCE_SPECTRUM_H

#include "harness/reduce/session.h"

// The functions that the result runs, the likeliest first. Lives in the session's arena.
typedef struct {
  struct RankedFunction {
    const char *name, *group;
    uint64_t shape;
    double score;
    bool is_telling; // some of its code runs for the result, and not for all that pass
    bool is_changed; // it is one of a few whose code the second compiler does not have
  } *items;
  size_t count;
} Spectrum;

// Empty where the compiler has no block coverage of the guilty pass.
Spectrum spectrum_take(Session *session);

#endif
