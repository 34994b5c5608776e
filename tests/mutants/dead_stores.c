// Removes a store that a later one in its block overwrites before anything can read it.
#include "tests/mutants/alias.h"
#include "tests/mutants/hosts.h"

static bool overwrites(const Subject *store, MlirOperation op) {
  Access later;
  return alias_same_place(store, op, &later) && later.is_store &&
         (mlirTypeEqual(later.type, store->access.type) || alias_errs(store, FLAW_SIZE_IGNORED));
}

void remove_if_dead_store(const Fault *fault, MlirOperation op) {
  Subject store;
  if (!alias_subject(fault, op, true, &store))
    return;
  for (MlirOperation next = mlirOperationGetNextInBlock(op);
       !mlirOperationIsNull(next) && !alias_stands_between(&store, next);
       next = mlirOperationGetNextInBlock(next)) {
    if (overwrites(&store, next)) {
      mlirOperationDestroy(op);
      return;
    }
  }
}
