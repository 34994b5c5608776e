// What the passes left in a function: its accesses, and the slots that they should have promoted.
#ifndef HARNESS_JUDGE_UNPROMOTED_H
#define HARNESS_JUDGE_UNPROMOTED_H

#include "harness/compiler/pipeline.h"
#include "support/list.h"

// Strings are in the arena that was given.
typedef struct {
  const char *function; // as the oracle names it
  size_t accesses;
  const char *symptom, *detail; // of its first slot that should be gone; null when none is
} UnpromotedSlot;
typedef LIST(UnpromotedSlot) UnpromotedSlots;

// Whether the pass claims to remove slots.
bool unpromoted_is_promoter(const PipelineStep *step);
// Replaces the list by one entry a function. Looks at slots only when given a promoter.
void unpromoted_survey(MlirOperation module, const PipelineStep *promoter, Arena *arena,
                       UnpromotedSlots *unpromoted);
// Null when there is no such function.
const UnpromotedSlot *unpromoted_find(const UnpromotedSlots *unpromoted, const char *function);

#endif
