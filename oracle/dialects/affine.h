// What the import of an affine op leaves in its instruction.
#ifndef ORACLE_DIALECTS_AFFINE_H
#define ORACLE_DIALECTS_AFFINE_H

#include "oracle/interp/attributes.h"
#include "oracle/interp/elementwise.h"

enum { MINIMUM, MAXIMUM };

// One side of a loop's bounds: each dimension takes the extreme of a group of the map's results.
typedef struct {
  const AffineMap *map;
  IntegerList group_sizes; // empty: one dimension, with all results
} AffineBound;

typedef struct {
  AffineBound lower, upper;
  IntegerList steps;
  const Combiner *combiners; // one for each result of a parallel loop
} AffineLoop;

#endif
