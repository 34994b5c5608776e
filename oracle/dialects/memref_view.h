// What the import of a view op leaves in its instruction.
#ifndef ORACLE_DIALECTS_MEMREF_VIEW_H
#define ORACLE_DIALECTS_MEMREF_VIEW_H

#include "oracle/interp/attributes.h"

enum { OFFSETS, SIZES, STRIDES, MIXED_LISTS };

typedef struct {
  unsigned group_of[MAX_RANK]; // for each dimension of the higher rank
  IntegerList output_shape;
} Reassociation;

#endif
