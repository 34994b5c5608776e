// The affine dialect's loops, conditions and index ops.
#ifndef GENERATORS_AFFINE_FLOW_H
#define GENERATORS_AFFINE_FLOW_H

#include "generators/affine/access.h"
#include "generators/core/standard.h"

extern const Feature statement_affine_for, statement_access_pair, feature_loop_strides,
    feature_empty_loops, feature_min_max_bounds, feature_affine_if, feature_no_stray_loops;
extern const Feature *const affine_flow_features[];

// From the greatest of `lower` to below the least of `upper`.
typedef struct {
  IndexForms lower, upper;
  int64_t step;
} LoopBounds;

LoopBounds gen_bounds_constant(int64_t begin, int64_t end);
LoopBounds gen_bounds_pick(Gen *gen);
// As the features allow, makes them depend on the variables in scope.
void gen_bounds_vary(Gen *gen, LoopBounds *bounds);
IndexRange gen_bounds_range(const LoopBounds *bounds);
// At most.
unsigned gen_bounds_trips(const LoopBounds *bounds);

void gen_affine_draft_for(Gen *gen, Draft *draft, const LoopBounds *bounds, unsigned carried);
// The counter becomes the newest variable in scope.
GenLoop gen_affine_open_for(Gen *gen, const LoopBounds *bounds, const GenTypes *carried,
                            unsigned trips);
// Begins an affine.if whose condition goes both ways.
void gen_affine_draft_if(Gen *gen, Draft *draft);

// Callbacks for a Profile.
const GenType *gen_affine_extra_parameter(Gen *gen);
void gen_affine_begin_function(Gen *gen);

#endif
