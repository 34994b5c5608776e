// The parts of the `views` profile. A view is a slot in scope, so every statement can reach it.
#ifndef GENERATORS_VIEWS_FEATURES_H
#define GENERATORS_VIEWS_FEATURES_H

#include "generators/views/geometry.h"

// chain.c

extern const Feature statement_view_chain;
extern const Feature *const view_chain_features[];

// An initialized slot, more often a view or an array than a lone element.
const GenSlot *gen_view_pick(Gen *gen);
void gen_view_draft_alignment(Gen *gen, Draft *draft, GenValue buffer, unsigned alignment);
// A cast of the buffer to an unranked type.
GenValue gen_view_unranked(Gen *gen, GenValue buffer);
// A memref.alloca or memref.alloc of a static size. An alignment of 0 is left out.
GenValue gen_view_allocate(Gen *gen, const char *op_name, const GenType *layout,
                           unsigned alignment);

// routes.c

extern const Feature *const view_route_features[];

// access.c

extern const Feature feature_no_affine;
extern const Feature *const view_access_features[], *const view_mask_features[];

#endif
