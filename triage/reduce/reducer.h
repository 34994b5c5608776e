// Shrinks a module for as long as a predicate holds. It runs no verifier and no pass itself.
#ifndef TRIAGE_REDUCE_REDUCER_H
#define TRIAGE_REDUCE_REDUCER_H

#include "support/list.h"
#include "support/text.h"

#include <mlir-c/IR.h>

enum { REDUCER_MAX_WIDTH = 64 };

typedef LIST(int) Lines;

typedef struct {
  // The index of the first candidate that is interesting, or `count`. Candidates are in generic
  // form, and may be invalid: one that is must not be interesting.
  size_t (*first_interesting)(void *owner, const Text *candidates, size_t count);
  // Told of each smaller module.
  void (*on_smaller)(void *owner, MlirOperation module);
  bool (*should_stop)(void *owner);
  // May be null. The lines that the failure names, the most telling first: in the last candidate
  // that was interesting, and before any in the module's own locations.
  const Lines *lines;
  void *owner;
  unsigned width; // candidates to ask about at once; the result does not depend on it
} Predicate;

// Requires a valid module, which it consumes. Returns the smallest one found.
MlirModule reducer_run(MlirModule module, const Predicate *predicate);

#endif
