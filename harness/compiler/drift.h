// How the generic form differs between the linked MLIR and later ones.
#ifndef HARNESS_COMPILER_DRIFT_H
#define HARNESS_COMPILER_DRIFT_H

#include "support/text.h"

#include <mlir-c/IR.h>

// Appends the source as later versions need it.
void drift_to_later(const char *source, Text *out);
// Appends the source as the linked MLIR can parse it. Returns whether that took leaving out
// properties which may mean something.
bool drift_to_linked(MlirContext context, const char *source, Text *out);
// Gives those to the ops of the parsed module as attributes, so that the oracle sees them.
void drift_restore(MlirOperation module, const char *source);

#endif
