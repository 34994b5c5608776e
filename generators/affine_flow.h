// The affine dialect's loops, conditions and index ops.
#ifndef GENERATORS_AFFINE_FLOW_H
#define GENERATORS_AFFINE_FLOW_H

#include "generators/affine_access.h"

extern const Feature statement_affine_for, feature_affine_parallel;
extern const Feature *const affine_flow_features[];

// Runs `body` inside a perfect nest over all of the slot, at the element that the nest is on.
typedef void SweepBody(Gen *gen, const AffineAccess *element, const void *context);
void gen_affine_sweep(Gen *gen, const GenSlot *slot, SweepBody *body, const void *context);

// Callbacks for a Model.
const GenType *gen_affine_extra_parameter(Gen *gen);
void gen_affine_begin_function(Gen *gen);

#endif
