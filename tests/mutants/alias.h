// Which ops may touch the memory of one access.
#ifndef TESTS_MUTANTS_ALIAS_H
#define TESTS_MUTANTS_ALIAS_H

#include "tests/mutants/access.h"

// The access that a pass wants to remove. Only writes disturb a load, and only reads a store.
typedef struct {
  const Fault *fault;
  Access access;
  bool is_private; // its root is an allocation that only loads, stores and views use
} Subject;

// False when the op is no access of that direction, or one that has to stay.
bool alias_subject(const Fault *fault, MlirOperation op, bool is_store, Subject *subject);
// Whether the pass is to make that mistake here.
bool alias_errs(const Subject *subject, Flaw flaw);
// Whether the op is an access that starts at the same byte as the subject. Fills `other` if so.
bool alias_same_place(const Subject *subject, MlirOperation op, Access *other);
// Whether the op, or one inside it, may write what the subject loads or read what it stores.
bool alias_disturbs(const Subject *subject, MlirOperation op);
// The same, for an op that a pass steps over on its way from the subject.
bool alias_stands_between(const Subject *subject, MlirOperation op);

#endif
