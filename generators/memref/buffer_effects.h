// Rarer things to do to a buffer: atomics, hints, poison, and accesses never run.
#ifndef GENERATORS_MEMREF_BUFFER_EFFECTS_H
#define GENERATORS_MEMREF_BUFFER_EFFECTS_H

#include "generators/memref/buffers.h"

extern const Feature feature_wild_accesses, feature_empty_buffers, feature_high_ranks;
extern const Feature *const buffer_effect_features[];

#endif
