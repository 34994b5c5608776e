// The loops that a region's branches form.
#ifndef ORACLE_PROGRAM_BRANCH_LOOPS_H
#define ORACLE_PROGRAM_BRANCH_LOOPS_H

#include "oracle/program/program.h"

typedef struct BranchLoop {
  const Block *header;
  const struct BranchLoop *outer; // may be null
} BranchLoop;

// For each block of the region, its innermost loop or null. All of it is in the arena.
const BranchLoop *const *branch_loops_find(Arena *arena, const Region *region);

#endif
