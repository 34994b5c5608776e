// Why a stack slot is still there.
#ifndef HARNESS_JUDGE_BLOCKERS_H
#define HARNESS_JUDGE_BLOCKERS_H

#include "passes/chain.h"

typedef struct {
  const char *kind; // such as "a view"; null when nothing is known to stand in the way
  MlirOperation op;
} Blocker;

// Only then is an access of the slot's type one of the whole slot.
bool blocker_is_one_cell(const Chain *chain);
// For a slot of one cell that is only loaded and stored whole. `only_affine`: the pass takes only
// affine accesses.
Blocker blocker_of_plain_slot(const Chain *chain, bool only_affine);
// For any alloca: the gravest obstacle.
Blocker blocker_of_slot(MlirOperation slot, bool only_affine);

#endif
