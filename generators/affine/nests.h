// Loop nests that walk over a buffer: sweeps, producers and consumers, reductions, parallel loops.
#ifndef GENERATORS_AFFINE_NESTS_H
#define GENERATORS_AFFINE_NESTS_H

#include "generators/affine/flow.h"

extern const Feature feature_nest_chains, feature_reduction_loops;
extern const Feature *const affine_nest_features[];

// Runs `body` inside a perfect nest over all of the slot, at the element that the nest is on.
typedef void SweepBody(Gen *gen, const AffineAccess *element, const void *context);
void gen_affine_sweep(Gen *gen, const GenSlot *slot, SweepBody *body, const void *context);

#endif
