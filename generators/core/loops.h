// Counted loops of the scf dialect, over the ranges that loop passes must get right.
#ifndef GENERATORS_CORE_LOOPS_H
#define GENERATORS_CORE_LOOPS_H

#include "generators/core/standard.h"

extern const Feature *const loop_features[];        // statements that are one loop, or one nest
extern const Feature *const loop_switch_features[]; // what varies them

enum { RANGE_SPAN = 8 };
enum { RANGE_LOWER, RANGE_UPPER, RANGE_STEP, RANGE_PARTS };

typedef struct {
  GenValue values[RANGE_PARTS];
  int64_t stated[RANGE_PARTS]; // MLIR's mark for a dynamic size where the value is no constant
  int first;                   // the counter stays in [first, first + RANGE_SPAN)
  unsigned trips;              // at most
} GenRange;

GenRange gen_pick_range(Gen *gen, const GenType *type, unsigned most_trips);

#endif
