// Makes the program of a recipe: a generated one, or a mutant of a user's function.
#ifndef HARNESS_JUDGE_CASE_MAKER_H
#define HARNESS_JUDGE_CASE_MAKER_H

#include "generators/generator.h"
#include "generators/mutate_ir/ir_mutator.h"

// One with only its context is ready. Its recipes all have the same seeds, or none.
typedef struct {
  MlirContext context;
  Generator *generator;
  IrMutator *mutator;
  unsigned invalid; // mutants that were dropped on the way to the last program
} CaseMaker;

// A mutant has no features, choices or spans, and its pipeline's index is that of its group.
Generated case_maker_build(CaseMaker *maker, const Recipe *recipe);
void case_maker_free(CaseMaker *maker);

#endif
