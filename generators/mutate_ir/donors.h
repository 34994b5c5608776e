// The modules that mutants start from, and take pieces of.
#ifndef GENERATORS_MUTATE_IR_DONORS_H
#define GENERATORS_MUTATE_IR_DONORS_H

#include "generators/mutate_ir/mutation.h"

struct Donors {
  MlirContext context;
  const char *const *texts; // borrowed; those of one file are neighbours
  size_t count, current;
  MlirOperation *modules; // owned; null until they are asked for
  Generator *generator;
};

// Borrowed.
MlirOperation donors_module(Donors *donors, size_t index);

#endif
