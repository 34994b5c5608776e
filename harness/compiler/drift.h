// How ops' properties differ between the linked MLIR and later ones, in the generic form.
#ifndef HARNESS_COMPILER_DRIFT_H
#define HARNESS_COMPILER_DRIFT_H

#include "support/text.h"

#include <mlir-c/Support.h>

typedef struct {
  MlirStringRef name;
  const char *properties; // the first of them; null when it has none
} OpLine;

typedef struct {
  MlirStringRef name, value; // the value is empty for a unit
} Property;

// Each of these moves its cursor past what it finds.
bool drift_next_op(const char **unread, OpLine *op);
bool drift_next_property(const char **unread, Property *property);

// These return the source itself, or `scratch` if anything had to be spelt otherwise.
const Text *drift_to_linked(const Text *source, Text *scratch);
// Whether the linked verifier's error is about a rule that later versions have dropped, and that
// the oracle does not rely on.
bool drift_excuses(const char *error);

#endif
