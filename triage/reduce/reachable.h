// What a module uses of its functions and their arguments.
#ifndef TRIAGE_REDUCE_REACHABLE_H
#define TRIAGE_REDUCE_REACHABLE_H

#include <mlir-c/IR.h>

// Erases each function that neither the named one nor any global refers to, however indirectly.
void reachable_keep_only(MlirOperation module, const char *function);
// Whether a function with a body has an argument that it does not use.
bool reachable_has_unused_argument(MlirOperation module);

#endif
