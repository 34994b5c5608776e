// What the import of a vector reduction leaves in its instruction.
#ifndef ORACLE_DIALECTS_VECTOR_REDUCE_H
#define ORACLE_DIALECTS_VECTOR_REDUCE_H

#include "oracle/interp/attributes.h"
#include "oracle/interp/elementwise.h"

typedef struct {
  Combiner combiner;
  IntegerList dimensions;   // of a multi_reduction
  const AffineMap *maps[3]; // of a contraction: into the left, the right and the result
} VectorReduction;

#endif
