// The passes that host the faults. Under FLAW_NONE each is correct for generated programs.
#ifndef TESTS_MUTANTS_HOSTS_H
#define TESTS_MUTANTS_HOSTS_H

#include "tests/mutants/access.h"

// Each is offered every reachable op in turn, and erases none but that one.
void forward_to_load(const Fault *fault, MlirOperation op);
void remove_if_dead_store(const Fault *fault, MlirOperation op);
void fold_subviews_into(const Fault *fault, MlirOperation op);

// Requires a function.
void promote_slots_of(const Fault *fault, MlirOperation function);

// Whether the bits that `store` wrote cover `load`, which starts at the same byte.
bool conversion_exists(const Access *store, const Access *load);
// Inserts, before the load, the ops that compute its value from the stored one.
MlirValue conversion_insert(const Fault *fault, const Access *store, const Access *load);

#endif
