// The functions of a user's files that a campaign mutates, grouped by the pipeline that they get.
#ifndef HARNESS_INPUT_SEEDS_H
#define HARNESS_INPUT_SEEDS_H

#include "generators/choices/recipe.h"
#include "generators/mutate_ir/stream.h"
#include "harness/input/run_lines.h"

// What the store and the reports give as a mutant's profile.
#define SEEDS_PROFILE "from"

typedef struct {
  const char *pipeline;
  LIST(size_t) seeds; // never empty
} SeedGroup;

// Made before any fork, so that a fork may be sent its address.
typedef struct SeedSet {
  Strings texts, origins; // one of each for a seed; the latter as "path:line @function"
  LIST(SeedGroup) groups; // never empty
  size_t files;           // that gave a seed
  unsigned call_percent;  // see ir_mutator_create
  const char *flags;      // with which `slotsmith gen` makes the same set, each after a space
  Arena arena;
} SeedSet;

typedef struct {
  size_t group, seed;
  MutantStream stream;
} SeedPick;

// Requires a recipe that has seeds. Without choices, its group is its seed modulo their number.
SeedPick seeds_pick(const Recipe *recipe);
const char *seeds_origin(const Recipe *recipe);
// It may be null.
void seeds_destroy(SeedSet *set);

#endif
