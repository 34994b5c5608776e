// The mutator as it lives inside an engine, for a whole night.
#ifndef HARNESS_FUZZ_TARGETS_MUTATOR_H
#define HARNESS_FUZZ_TARGETS_MUTATOR_H

#include "generators/mutate.h"

// A zeroed one is ready. Its recipe_list is the campaign's, or else the one given by hand.
typedef struct {
  MlirContext context;
  RecipeList recipe_list;
  Mutator *mutator;
  unsigned uses;
} EngineMutator;

// Call for each mutation: a context never frees its types, so it is replaced now and then.
Mutator *engine_mutator_get(EngineMutator *owner);

#endif
